//! Orders the values of an argument that names a runtime or a version, since providers list the oldest first.

use std::cmp::Reverse;

use crate::syntax::Name;

/// The newest of each product comes first, then the one before it, and so on. Any other list stays as it is.
pub fn newest_first(argument: &str, values: &[Name]) -> Vec<Name> {
    let mut ordered = values.to_vec();
    if argument.trim_end_matches('s').ends_with("runtime") || argument.trim_end_matches('s').ends_with("version") {
        let releases: Vec<_> = values.iter().map(|value| release(value)).collect();
        ordered.sort_by_cached_key(|value| {
            let (product, numbers) = release(value);
            let newer = releases.iter().filter(|other| other.0 == product && other.1 > numbers).count();
            // A product that was added later is the less likely to have been given up.
            let last_listed = releases.iter().rposition(|other| other.0 == product && !other.1.is_empty());
            (newer, Reverse(last_listed))
        });
    }
    ordered
}

/// The text before the first digit, and the numbers after it.
fn release(value: &str) -> (&str, Vec<u64>) {
    let (product, rest) = value.split_at(value.find(|letter: char| letter.is_ascii_digit()).unwrap_or(value.len()));
    (product, rest.split(|letter: char| !letter.is_ascii_digit()).filter_map(|number| number.parse().ok()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orders_only_versions() {
        let ordered = |argument, values: &str| {
            newest_first(argument, &values.split(' ').map(Name::from).collect::<Vec<_>>()).join(" ")
        };
        assert_eq!(
            ordered("runtime", "nodejs go1.x python3.9 nodejs22.x python3.13 custom"),
            "python3.13 nodejs22.x go1.x custom python3.9 nodejs"
        );
        assert_eq!(ordered("min_tls_version", "TLS1_0 TLS1_1 TLS1_2"), "TLS1_2 TLS1_1 TLS1_0");
        assert_eq!(ordered("sku_name", "P1 P2 P3"), "P1 P2 P3");
    }
}
