//! Functions on numbers.

use bigdecimal::RoundingMode;
use bigdecimal::num_bigint::BigInt;

use super::Behaviour::{self, Plain};
use super::Outcome;
use super::arguments::{Arguments, converted, refuse, sure, sure_that};
use crate::value::{Arithmetic, Number, Type, Value};

const MAX_RANGE_LENGTH: usize = 1024;
/// Up to here, the floats that `pow` and `log` work with hold every integer.
const MAX_EXACT_FLOAT: u64 = 1 << f64::MANTISSA_DIGITS;

pub(super) fn behaviour(name: &str) -> Option<Behaviour> {
    Some(match name {
        "abs" => Plain(|arguments| number(Number::from_decimal(arguments.number(0)?.to_decimal().abs()))),
        "ceil" => Plain(|arguments| number(arguments.number(0)?.rounded(RoundingMode::Ceiling))),
        "floor" => Plain(|arguments| number(arguments.number(0)?.rounded(RoundingMode::Floor))),
        "log" => Plain(logarithm),
        "max" => Plain(|arguments| number(arguments.values.iter().filter_map(Value::as_number).max().cloned())),
        "min" => Plain(|arguments| number(arguments.values.iter().filter_map(Value::as_number).min().cloned())),
        "parseint" => Plain(parse_integer),
        "pow" => Plain(power),
        "range" => Plain(range),
        "signum" => Plain(|arguments| Ok(Value::number(arguments.integer(0)?.signum()))),
        "sum" => Plain(sum),
        _ => return None,
    })
}

fn number(number: Option<Number>) -> Outcome {
    sure(number).map(Value::number)
}

/// The last digit of most logarithms depends on the machine; those among powers of two do not.
fn logarithm(arguments: Arguments) -> Outcome {
    let exponent = |position| {
        let integer = u64::try_from(arguments.number(position).ok()?.to_i64()?).ok()?;
        Some(integer.trailing_zeros()).filter(|_| integer.is_power_of_two())
    };
    let result = f64::ln(arguments.number(0)?.to_f64()) / f64::ln(arguments.number(1)?.to_f64());
    sure_that(exponent(0).is_some() && exponent(1).is_some() && result.fract() == 0.0)?;
    Ok(Value::number(result as i64))
}

fn power(arguments: Arguments) -> Outcome {
    let (base, exponent) = (sure(arguments.number(0)?.to_i64())?, sure(arguments.number(1)?.to_i64())?);
    let result = u32::try_from(exponent).ok().and_then(|exponent| base.checked_pow(exponent));
    number(result.filter(|result| result.unsigned_abs() <= MAX_EXACT_FLOAT).map(Number::from))
}

fn parse_integer(arguments: Arguments) -> Outcome {
    const MAX_DIGITS: usize = 500;
    arguments.expect(0, "a string", |ty| *ty == Type::String)?;
    let (text, base) = (arguments.text(0)?, arguments.integer(1)?);
    if !(2..=62).contains(&base) {
        return refuse(1, "it is not between 2 and 62");
    }
    sure_that(text.len() <= MAX_DIGITS)?;
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let magnitude = digits.chars().try_fold(BigInt::ZERO, |total, character| {
        let digit = character.to_digit(36)? + if base > 36 && character.is_ascii_uppercase() { 26 } else { 0 };
        (i64::from(digit) < base).then(|| total * base + digit)
    });
    match magnitude.filter(|_| !digits.is_empty()) {
        Some(magnitude) => {
            number(Number::parse(&(if text.starts_with('-') { -magnitude } else { magnitude }).to_string()))
        }
        None => refuse(0, "it is not a whole number in that base"),
    }
}

fn range(arguments: Arguments) -> Outcome {
    let zero = Number::from(0);
    let (start, limit) = match arguments.values.len() {
        1 => (&zero, arguments.number(0)?),
        _ => (arguments.number(0)?, arguments.number(1)?),
    };
    let step = if arguments.values.len() == 3 {
        arguments.number(2)?.clone()
    } else {
        Number::from(if limit < start { -1 } else { 1 })
    };
    let direction = step.cmp(&zero);
    if direction.is_eq() {
        sure_that(start != limit)?;
        return refuse(2, "the step is zero");
    }
    if start.cmp(limit) == direction {
        return refuse(2, "the step leads away from the limit");
    }
    let mut numbers = Vec::new();
    let mut next = start.clone();
    while limit.cmp(&next) == direction {
        if numbers.len() == MAX_RANGE_LENGTH {
            return refuse(0, format!("the range has more than {MAX_RANGE_LENGTH} elements"));
        }
        let following = add(arguments, &next, &step)?;
        numbers.push(Value::number(std::mem::replace(&mut next, following)));
    }
    Ok(Value::list(Type::Number, numbers))
}

fn sum(arguments: Arguments) -> Outcome {
    arguments.expect_sequence(0)?;
    if arguments.elements(0)?.is_empty() {
        return refuse(0, "it is empty");
    }
    let mut total = Number::from(0);
    for element in arguments.elements(0)? {
        if element.is_null() {
            return refuse(0, "it has a null element");
        }
        total = add(arguments, &total, sure(converted(0, element, &Type::Number)?.as_number())?)?;
    }
    Ok(Value::number(total))
}

fn add(arguments: Arguments, left: &Number, right: &Number) -> Outcome<Number> {
    sure_that(arguments.budget.spend(left.arithmetic_steps() + right.arithmetic_steps()))?;
    sure(left.apply(Arithmetic::Add, right, false))
}
