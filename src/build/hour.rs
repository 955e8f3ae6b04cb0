//! A build's time of day.

use std::fmt;
use std::ops::RangeInclusive;

/// A time of day, to the minute, from dawn to night. It prints as a clock shows it, such as `18:30`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hour {
    minutes_since_midnight: u16,
}

/// Three in the afternoon.
impl Default for Hour {
    fn default() -> Self {
        Self { minutes_since_midnight: 15 * 60 }
    }
}

impl Hour {
    /// The hours since midnight that a build can show.
    pub const RANGE: RangeInclusive<f32> = 6.0..=22.0;

    /// The minute that is nearest to some hours since midnight, or `None` if those are not within [`Self::RANGE`].
    pub fn new(hours: f32) -> Option<Self> {
        Self::RANGE.contains(&hours).then(|| Self { minutes_since_midnight: (hours * 60.0).round() as u16 })
    }

    /// The hours since midnight, such as 18.5 for half past six in the evening.
    pub fn hours(self) -> f32 {
        f32::from(self.minutes_since_midnight) / 60.0
    }

    /// The time that is some hours later, or earlier if they are negative. It stops at dawn and at night.
    pub(crate) fn later_by(self, hours: f32) -> Self {
        Self::new((self.hours() + hours).clamp(*Self::RANGE.start(), *Self::RANGE.end())).unwrap_or(self)
    }
}

impl fmt::Display for Hour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{:02}", self.minutes_since_midnight / 60, self.minutes_since_midnight % 60)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_minute_of_the_day_survives_being_written_as_hours() {
        for hour in (6 * 60..=22 * 60).map(|minutes_since_midnight| Hour { minutes_since_midnight }) {
            assert_eq!(Hour::new(hour.hours().to_string().parse().unwrap()), Some(hour));
        }
        assert_eq!([5.99, 22.01, f32::NAN].map(Hour::new), [None; 3]);
        assert_eq!(
            [-100.0, 3.5, f32::NAN].map(|hours| Hour::default().later_by(hours).to_string()),
            ["6:00", "18:30", "15:00"]
        );
    }
}
