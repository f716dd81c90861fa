//! The layer of settings that a statement gives.

use std::sync::Arc;
use std::time::Duration;

use super::{CheckerSetting, Origin, Placed, ProblemSettings, Size, Time};
use crate::compare::ANY_OUTPUT;
use crate::exec::ByteSize;
use crate::statement::{Judging, Statement};

impl ProblemSettings {
    pub fn of_statement(statement: Statement) -> Self {
        let origin = || Origin::Flag("statement");
        let Judging {
            time_limit_ms,
            memory_limit_kib,
            tolerance,
            ignores_case,
            several_answers,
            interactive,
        } = &statement.judging;
        let rule = match tolerance {
            _ if *interactive => None,
            // To compare such outputs would blame right ones.
            _ if *several_answers => Some(ANY_OUTPUT.name.to_owned()),
            Some(tolerance) => Some(format!("float:{tolerance}")),
            None => ignores_case.then(|| "caseless".to_owned()),
        };
        Self {
            title: statement.title.clone(),
            input: statement.description.clone().map(|value| Placed { value, origin: origin() }),
            time_limit: time_limit_ms.map(|millis| Time(Duration::from_millis(millis))),
            memory_limit: memory_limit_kib.map(|kib| Size(ByteSize(kib << 10))),
            checker: rule.map(|rule| Placed { value: CheckerSetting::BuiltIn(rule), origin: origin() }),
            statement: Some(Arc::new(statement)),
            ..Self::default()
        }
    }
}
