//! Prints figures as they come, and keeps count of the targets.

#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    Under(f64),
    None,
}

#[derive(Default)]
pub struct Sheet {
    pub targets: u32,
    pub missed: u32,
}

pub fn rate(name: &str, rate: f64) {
    println!("  {name:<44}{rate:>10.decimals$} cases/s", decimals = usize::from(rate < 100.0));
}

pub fn seconds(name: &str, seconds: f64) {
    println!("  {name:<44}{seconds:>10.2} s");
}

impl Sheet {
    pub fn ratio(&mut self, name: &str, ratio: f64, target: Target) {
        let verdict = match target {
            Target::AtLeast(least) => self.judge(ratio >= least, format!("at least {least}")),
            Target::Under(most) => self.judge(ratio < most, format!("under {most}")),
            Target::None => String::new(),
        };
        println!("  {name:<44}{ratio:>10.decimals$} ×{verdict}", decimals = if ratio < 10.0 { 2 } else { 0 });
    }

    fn judge(&mut self, is_met: bool, target: String) -> String {
        self.targets += 1;
        self.missed += u32::from(!is_met);
        format!("       {} {target}", if is_met { "met:" } else { "MISSED:" })
    }
}
