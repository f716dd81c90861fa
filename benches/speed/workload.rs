//! A reference and a candidate in one language, laid out for refute and built for the other tools.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::process::{Result, on_path, run};

const ROLES: [&str; 2] = ["Reference", "Candidate"];
/// The options with which a JVM starts fastest.
const QUICK_JVM: &str = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Cpp,
    Rust,
    Python,
    Numpy,
    Java,
}

impl Language {
    pub fn compiler(self) -> &'static str {
        match self {
            Self::Cpp => "g++",
            Self::Rust => "rustc",
            Self::Python | Self::Numpy => "python3",
            Self::Java => "javac",
        }
    }

    /// What has to be installed before it can be measured.
    pub fn missing(self) -> Option<&'static str> {
        let lacks_numpy = || run(Command::new("python3").args(["-c", "import numpy"]), 0).is_err();
        match on_path(self.compiler()) {
            None => Some(self.compiler()),
            Some(_) => (self == Self::Numpy && lacks_numpy()).then_some("numpy"),
        }
    }

    fn extension_and_source(self) -> (&'static str, &'static str) {
        match self {
            Self::Cpp => ("cpp", include_str!("programs/nim.cpp")),
            Self::Rust => ("rs", include_str!("programs/nim.rs")),
            Self::Python => ("py", include_str!("programs/nim.py")),
            Self::Numpy => ("py", include_str!("programs/nim_numpy.py")),
            Self::Java => ("java", include_str!("programs/Nim.java")),
        }
    }
}

/// The least and the greatest number of piles.
pub type Size = (u32, u32);
pub const TINY: Size = (1, 100);
pub const LARGE: Size = (200_000, 200_000);

pub struct Workload {
    pub folder: PathBuf,
    pub language: Language,
    size: Size,
}

impl Workload {
    pub fn new(folder: PathBuf, language: Language, size: Size) -> Result<Self> {
        fs::create_dir_all(&folder)?;
        let workload = Self { folder, language, size };
        for (role, name) in ROLES.iter().zip(workload.sources()) {
            workload.write(&name, &language.extension_and_source().1.replace("Nim", role))?;
        }
        Ok(workload)
    }

    /// The reference's, then the candidate's.
    pub fn sources(&self) -> [String; 2] {
        ROLES.map(|role| format!("{role}.{}", self.language.extension_and_source().0))
    }

    /// Of refute's `--input`.
    pub fn description(&self) -> String {
        format!("n: {}..{}; p[n]: 1..2_147_000_000", self.size.0, self.size.1)
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        Ok(fs::write(self.folder.join(name), text)?)
    }

    pub fn command(&self, program: impl AsRef<Path>, words: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(words.split_whitespace()).current_dir(&self.folder);
        command
    }

    /// Makes `./generator`, `./Reference` and `./Candidate` as a user would, with `flags` for gcc and g++.
    pub fn build_plainly(&self, flags: &str) -> Result<()> {
        let (least, most) = self.size;
        let generator = include_str!("programs/generator.c");
        self.write("generator.c", &format!("#define LEAST {least}\n#define MOST {most}\n{generator}"))?;
        run(&mut self.command("gcc", &format!("-O2 {flags} generator.c -o generator")), 0)?;
        ROLES.iter().zip(self.sources()).try_for_each(|(role, source)| self.build(role, &source, flags))
    }

    fn build(&self, role: &str, source: &str, flags: &str) -> Result<()> {
        let compile = |words: &str| run(&mut self.command(self.language.compiler(), words), 0).map(drop);
        let script = match self.language {
            Language::Cpp => return compile(&format!("-O2 {flags} {source} -o {role}")),
            Language::Rust => return compile(&format!("-O --edition 2021 {source} -o {role}")),
            Language::Python | Language::Numpy => {
                format!("#!{}\n{}", python()?.display(), self.language.extension_and_source().1)
            }
            Language::Java => {
                compile(source)?;
                format!("#!/bin/sh\nexec java {QUICK_JVM} -cp . {role}\n")
            }
        };
        self.write(role, &script)?;
        Ok(fs::set_permissions(self.folder.join(role), fs::Permissions::from_mode(0o755))?)
    }
}

/// The interpreter itself, since a shim such as pyenv's would slow the other tools down severalfold.
pub fn python() -> Result<PathBuf> {
    Ok(run(Command::new("python3").args(["-c", "import sys; print(sys.executable)"]), 0)?.text().into())
}
