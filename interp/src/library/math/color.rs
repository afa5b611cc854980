//! Conversions between colour formats.

use tscript_engines::{ColorCurve, MathRules};
use tscript_sim::Text;
use tscript_sim::math::powf;

use super::list;
use super::stock_colors::{self, Rgba};
use crate::DiagnosticKind;
use crate::library::Library;
use crate::runtime::{Budget, Env};

const WHITE: Rgba = [255; 4];

pub(super) fn register(lib: &mut Library) {
    let rules = &lib.rules().math;
    let curve = rules.color_curve;
    lib.function(
        "ColorFloatToInt(color)",
        "Converts a colour's components from the range 0 to 1 to the range 0 to 255. t3d4 also converts \
         from linear to sRGB.",
        move |env: &mut Env<Budget>, color: Text| {
            let named = named(env, &color, rules);
            write(named.unwrap_or_else(|| to_bytes(list::read(&color, [0.0, 0.0, 0.0, 1.0]), curve)))
        },
    );
    lib.function(
        "ColorIntToFloat(color)",
        "Converts a colour's components from the range 0 to 255 to the range 0 to 1. t3d4 also converts \
         from sRGB to linear.",
        move |env: &mut Env<Budget>, color: Text| list::write(&to_fractions(read(env, &color, rules), curve)),
    );
    lib.function(
        "ColorRGBToHEX(color)",
        "Converts a colour with components from 0 to 255 to six hexadecimal digits.",
        move |env: &mut Env<Budget>, color: Text| {
            let [red, green, blue, _] = read(env, &color, rules);
            format!("{red:02X}{green:02X}{blue:02X}")
        },
    );
    lib.function(
        "ColorHEXToRGB(hex)",
        "Converts six hexadecimal digits to a colour with components from 0 to 255. t3d3 reads the digits \
         as blue, green, red.",
        move |hex: Text| write(if rules.hex_color_reversed { from_hex_number(&hex) } else { from_hex_pairs(&hex) }),
    );
    lib.function(
        "ColorRGBToHSB(color)",
        "Converts a colour to its hue (0 to 360), saturation and lightness (0 to 100). Despite the name, \
         this is HSL.",
        move |env: &mut Env<Budget>, color: Text| to_hsl(read(env, &color, rules)),
    );
    lib.function(
        "ColorHSBToRGB(hsl)",
        "Converts a hue (0 to 360), saturation and lightness (0 to 100) to a colour with components from 0 \
         to 255.",
        |hsl: Text| write(from_hsl(list::read_integers(&hsl, [0; 3]))),
    );

    let stock = move |name: &[u8]| stock_colors::find(name, rules).or(rules.unknown_color_is_white.then_some(WHITE));
    lib.function("getStockColorCount()", "Returns the number of named colours.", || stock_colors::COUNT as i32);
    lib.function("getStockColorName(index)", "Returns the name of the named colour at `index`.", |index: i32| {
        stock_colors::name(index as usize)
    });
    lib.function("isStockColor(name)", "Returns whether there is a colour with this name.", move |name: Text| {
        stock_colors::find(&name, rules).is_some()
    });
    lib.function(
        "getStockColorI(name)",
        "Returns a named colour with components from 0 to 255. For an unknown name, returns empty text \
         (white in t3d4).",
        move |name: Text| stock(&name).map(write),
    );
    lib.function(
        "getStockColorF(name)",
        "Returns a named colour with components from 0 to 1. For an unknown name, returns empty text (white \
         in t3d4).",
        move |name: Text| stock(&name).map(|color| list::write(&to_fractions(color, curve))),
    );
}

/// Looks up a single word as a colour name, using white if it is unknown. Returns `None` for any other text.
pub(super) fn named(env: &mut Env<Budget>, text: &[u8], rules: &MathRules) -> Option<Rgba> {
    if text.is_empty() || text.contains(&b' ') {
        return None;
    }
    Some(stock_colors::find(text, rules).unwrap_or_else(|| {
        env.warn(
            DiagnosticKind::Arguments,
            "a colour is three or four numbers, or the name of a stock colour; using white",
        );
        WHITE
    }))
}

fn read(env: &mut Env<Budget>, text: &[u8], rules: &MathRules) -> Rgba {
    named(env, text, rules).unwrap_or_else(|| list::read_integers(text, [0, 0, 0, 255]).map(|part| part as u8))
}

fn write(color: Rgba) -> list::Numbers {
    list::write(&color.map(f32::from))
}

fn to_bytes(mut color: [f32; 4], curve: ColorCurve) -> Rgba {
    if curve == ColorCurve::Srgb {
        color[3] = color[3].clamp(0.0, 1.0);
        for part in &mut color[..3] {
            *part = if *part < 0.003_130_8 { 12.92 * *part } else { 1.055 * powf(*part, 1.0 / 2.4) - 0.055 };
        }
    }
    // Components that are out of range wrap around, as they do in the engines.
    color.map(|part| (f64::from(part * 255.0) + 0.5) as i32 as u8)
}

pub(super) fn to_fractions(color: Rgba, curve: ColorCurve) -> [f32; 4] {
    let mut fractions = color.map(|part| f32::from(part) * (1.0 / 255.0));
    if curve == ColorCurve::Srgb {
        for (fraction, part) in fractions[..3].iter_mut().zip(color) {
            let encoded = f64::from(part) / 255.0;
            let linear = if encoded <= 0.04045 { encoded / 12.92 } else { libm::pow((encoded + 0.055) / 1.055, 2.4) };
            // The engine keeps six decimals of the curve.
            *fraction = ((linear * 1e6).round() / 1e6) as f32;
        }
    }
    fractions
}

fn hex_digit(byte: u8) -> Option<u8> {
    char::from(byte).to_digit(16).map(|digit| digit as u8)
}

/// Reads `RRGGBB`, with an optional leading `#`.
fn from_hex_pairs(hex: &[u8]) -> Rgba {
    let mut color = [0, 0, 0, 255];
    let pairs = hex.strip_prefix(b"#").unwrap_or(hex).chunks(2);
    for (part, pair) in color[..3].iter_mut().zip(pairs) {
        *part = pair.iter().fold(0, |value, &digit| value << 4 | hex_digit(digit).unwrap_or(0));
    }
    color
}

/// Reads one hexadecimal number whose lowest byte is red, that is `BBGGRR`.
fn from_hex_number(hex: &[u8]) -> Rgba {
    let hex = hex.trim_ascii_start();
    let hex = hex.strip_prefix(b"0x").or(hex.strip_prefix(b"0X")).unwrap_or(hex);
    let digits = hex.iter().map_while(|&digit| hex_digit(digit));
    let [red, green, blue, _] = digits.fold(0_u32, |value, digit| value << 4 | u32::from(digit)).to_le_bytes();
    [red, green, blue, 255]
}

fn to_hsl(color: Rgba) -> [f32; 3] {
    let [red, green, blue, _] = color.map(|part| f64::from(part) / 255.0);
    let (max, min) = (red.max(green).max(blue), red.min(green).min(blue));
    let (chroma, lightness) = (max - min, (max + min) / 2.0);
    let (sextant, saturation) = if chroma == 0.0 {
        (0.0, 0.0)
    } else {
        let sextant = if max == blue {
            4.0 + (red - green) / chroma
        } else if max == green {
            2.0 + (blue - red) / chroma
        } else {
            (green - blue) / chroma
        };
        (sextant, chroma / if lightness < 0.5 { max + min } else { 2.0 - max - min })
    };
    [(sextant * 60.0).rem_euclid(360.0), saturation * 100.0, lightness * 100.0].map(|part| part.trunc() as f32)
}

/// Converts HSL to RGB as the engines do: a third has five decimals, and each component is truncated to a whole
/// percentage.
fn from_hsl([hue, saturation, lightness]: [i32; 3]) -> Rgba {
    const THIRD: f64 = 0.33333;
    let (turn, strength, light) = (f64::from(hue) / 360.0, f64::from(saturation) / 100.0, f64::from(lightness) / 100.0);
    let max = if light < 0.5 { light * (1.0 + strength) } else { light + strength - light * strength };
    let min = 2.0 * light - max;
    let part = |turn: f64| {
        let level = if turn * 6.0 < 1.0 {
            min + (max - min) * 6.0 * turn
        } else if turn * 2.0 < 1.0 {
            max
        } else if turn * 3.0 < 2.0 {
            min + (max - min) * (2.0 * THIRD - turn) * 6.0
        } else {
            min
        };
        let percent = if saturation == 0 { f64::from(lightness) } else { (level * 100.0).trunc() };
        (percent / 100.0 * 255.0) as i64 as u8
    };
    let (ahead, behind) = (turn + THIRD, turn - THIRD);
    [
        part(if ahead > 1.0 { ahead - 1.0 } else { ahead }),
        part(turn),
        part(if behind < 0.0 { behind + 1.0 } else { behind }),
        255,
    ]
}
