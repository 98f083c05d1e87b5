//! Puts documents in the order of their dates, or of any numbers.

use time::format_description::well_known::Iso8601;
use time::{Date, OffsetDateTime, PrimitiveDateTime};

/// The rank of each of `values`, where equal ones have the same. They are all numbers, or all dates as in ISO 8601.
///
/// The error is the place of a value that is neither.
pub fn ranks(values: &[&str]) -> Result<Vec<u32>, usize> {
    let number = |value: &str| value.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let keys = |key: &dyn Fn(&str) -> Option<f64>| -> Result<Vec<f64>, usize> {
        values.iter().enumerate().map(|(place, value)| key(value).ok_or(place)).collect()
    };
    // The reading that gets further is the one that was meant.
    let keys = keys(&number).or_else(|no_number| keys(&seconds).map_err(|no_date| no_date.max(no_number)))?;
    let mut sorted = keys.clone();
    sorted.sort_by(f64::total_cmp);
    sorted.dedup();
    Ok(keys.iter().map(|key| sorted.partition_point(|other| other < key) as u32).collect())
}

/// A year or a month stands for its first day, and a time without a zone is taken for UTC.
fn seconds(date: &str) -> Option<f64> {
    let date = date.trim().replacen(' ', "T", 1);
    let date = match date.len() {
        4 => date + "-01-01",
        7 => date + "-01",
        _ => date,
    };
    let without_zone = || {
        let midnight = || Date::parse(&date, &Iso8601::DATE).map(Date::midnight);
        PrimitiveDateTime::parse(&date, &Iso8601::PARSING).or_else(|_| midnight()).map(PrimitiveDateTime::assume_utc)
    };
    let moment = OffsetDateTime::parse(&date, &Iso8601::PARSING).or_else(|_| without_zone()).ok()?;
    Some(moment.unix_timestamp_nanos() as f64 / 1e9)
}

#[cfg(test)]
mod tests {
    use super::ranks;

    #[test]
    fn numbers_and_dates_are_ordered_by_their_values_and_anything_else_is_named() {
        assert_eq!(ranks(&["1000", "-44", "999", "1000.0"]), Ok(vec![2, 0, 1, 2]));
        let dates = ["1835-12-07", "1835", "1835-06", "1835-12-07 09:30:00", "1835-12-07T10:00:00+02:00"];
        assert_eq!(ranks(&dates), Ok(vec![2, 0, 1, 4, 3]));
        for bad in ["03/04/1835", "1835-02-30", "spring 1835", "", "NaN"] {
            assert_eq!((ranks(&["1835-12-07", bad]), ranks(&["800", bad])), (Err(1), Err(1)), "{bad}");
        }
    }
}
