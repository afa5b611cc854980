//! The hit counts at which a breakpoint acts.

use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HitCondition {
    Exactly(u64),
    From(u64),
    UpTo(u64),
    Every(u64),
}

impl HitCondition {
    /// Returns whether the breakpoint acts at this hit, counted from 1.
    pub(crate) fn holds(self, hit: u64) -> bool {
        match self {
            Self::Exactly(count) => hit == count,
            Self::From(count) => hit >= count,
            Self::UpTo(count) => hit <= count,
            Self::Every(count) => hit.is_multiple_of(count),
        }
    }
}

impl FromStr for HitCondition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (operator, count) = text.split_at(text.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        let condition = match (operator.trim_end(), count.parse::<u64>()) {
            ("" | "=" | "==", Ok(count)) => Self::Exactly(count),
            (">=", Ok(count)) => Self::From(count),
            (">", Ok(count)) => Self::From(count.saturating_add(1)),
            ("<=", Ok(count)) => Self::UpTo(count),
            ("<", Ok(count)) => Self::UpTo(count.saturating_sub(1)),
            ("%", Ok(count)) => Self::Every(count),
            _ => return Err("expected a count such as `5`, `==5`, `>=5`, `>5`, `<=5`, `<5` or `%5`".into()),
        };
        match condition {
            Self::Exactly(0) | Self::UpTo(0) | Self::Every(0) => {
                Err(format!("`{text}` never holds, because hits count from 1"))
            }
            _ => Ok(condition),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_selects_its_hits() {
        for (text, hits) in [
            ("3", &[3][..]),
            (" == 3 ", &[3]),
            ("=3", &[3]),
            (">=4", &[4, 5, 6]),
            ("> 4", &[5, 6]),
            (">0", &[1, 2, 3, 4, 5, 6]),
            ("<=2", &[1, 2]),
            ("<2", &[1]),
            ("%3", &[3, 6]),
        ] {
            let condition: HitCondition = text.parse().unwrap();
            assert_eq!((1..=6).filter(|&hit| condition.holds(hit)).collect::<Vec<_>>(), hits, "{text}");
        }
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["often", ">", "-1", "+1", "1.5", "5 times", "=>5", "é5", "99999999999999999999", "0", "%0", "<1"]
        {
            assert!(text.parse::<HitCondition>().is_err(), "{text}");
        }
    }
}
