//! Reads numbers from text as the engines do, with C's `sscanf`: reading stops at the first thing that is no number.

/// Overwrites the first of `numbers` with those that `text` starts with, and returns how many there were.
pub(super) fn floats(text: &[u8], numbers: &mut [f32]) -> usize {
    fill(text, numbers, |text| fast_float2::parse_partial(text).ok())
}

/// Does for whole numbers what [`floats`] does. A fraction ends the reading.
pub(super) fn ints(text: &[u8], numbers: &mut [i32]) -> usize {
    fill(text, numbers, |text| {
        let sign = usize::from(matches!(text.first(), Some(b'+' | b'-')));
        let digits = text[sign..].iter().take_while(|byte| byte.is_ascii_digit());
        let (size, count) = digits.fold((0_i64, 0), |(size, count), digit| {
            (size.saturating_mul(10).saturating_add((digit - b'0').into()), count + 1)
        });
        (count > 0).then(|| (if text[0] == b'-' { -size } else { size } as i32, sign + count))
    })
}

/// Returns `defaults`, with the first of them replaced by the numbers that `text` starts with.
pub(super) fn floats_or<const N: usize>(text: &[u8], mut defaults: [f32; N]) -> [f32; N] {
    floats(text, &mut defaults);
    defaults
}

/// `parse` returns the number at the start of a text, and its length.
fn fill<T>(mut text: &[u8], numbers: &mut [T], parse: impl Fn(&[u8]) -> Option<(T, usize)>) -> usize {
    for (count, number) in numbers.iter_mut().enumerate() {
        text = text.trim_ascii_start();
        let Some((read, length)) = parse(text) else { return count };
        (*number, text) = (read, &text[length..]);
    }
    numbers.len()
}
