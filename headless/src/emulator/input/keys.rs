//! The names of input devices, and of their keys, buttons and axes.

use std::fmt;

use crate::key;
use crate::paid::owns_nothing;

/// No name of a device or of an action is longer than this.
const MAX_NAME_BYTES: usize = 64;

const DEVICES: [&str; 8] =
    ["keyboard", "mouse", "joystick", "gamepad", "xinput", "accelerometer", "gyroscope", "touchdevice"];

/// The other names of some keys, each with the name that the engine reports. The characters are a US keyboard's.
#[rustfmt::skip]
const ALIASES: &[(&str, &str)] = &[
    ("enter", "return"), ("cmd", "alt"), ("tilde", "grave"), ("equals", "="), ("lbracket", "["), ("rbracket", "]"),
    ("semicolon", ";"), ("slash", "/"), ("doublequote", "apostrophe"),
    ("dpadu", "upov"), ("dpadd", "dpov"), ("dpadl", "lpov"), ("dpadr", "rpov"),
    ("`", "grave"), ("-", "minus"), ("\\", "backslash"), ("'", "apostrophe"), (",", "comma"), (".", "period"),
    ("~", "grave"), ("_", "minus"), ("|", "backslash"), ("\"", "apostrophe"), ("<", "comma"), (">", "period"),
    ("+", "="), ("{", "["), ("}", "]"), (":", ";"), ("?", "/"),
    ("!", "1"), ("@", "2"), ("#", "3"), ("$", "4"), ("%", "5"), ("^", "6"), ("&", "7"), ("*", "8"), ("(", "9"), (")", "0"),
];

#[rustfmt::skip]
const NAMES: &[(Kind, &[&str])] = &[
    (Kind::AnyKey, &[
        "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "q", "r", "s", "t", "u", "v", "w",
        "x", "y", "z", "grave", "minus", "=", "[", "]", "backslash", ";", "apostrophe", "comma", "period", "/",
        "numpadmult", "numpadadd", "numpadsep", "numpadminus", "numpaddecimal", "numpaddivide", "numpadenter",
        "numlock", "scrolllock", "lshift", "rshift", "lcontrol", "rcontrol", "lalt", "ralt", "lopt", "ropt",
    ]),
    (Kind::Button, &[
        "0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "backspace", "tab", "return", "shift", "ctrl", "alt", "opt",
        "pause", "capslock", "escape", "space", "pagedown", "pageup", "end", "home", "left", "up", "right", "down",
        "print", "insert", "delete", "help", "win_lwindow", "win_rwindow", "win_apps", "lessthan", "anykey",
        "upov", "dpov", "lpov", "rpov", "upov2", "dpov2", "lpov2", "rpov2", "connect",
        "btn_start", "btn_back", "btn_lt", "btn_rt", "btn_l", "btn_r", "btn_a", "btn_b", "btn_x", "btn_y",
    ]),
    (Kind::Axis, &["xaxis", "yaxis", "zaxis", "rxaxis", "ryaxis", "rzaxis", "slider", "xpov", "ypov", "xpov2", "ypov2"]),
    (Kind::Stick, &["thumblx", "thumbly", "thumbrx", "thumbry", "triggerl", "triggerr"]),
    (Kind::Sensor, &[
        "accelx", "accely", "accelz", "gravityx", "gravityy", "gravityz", "gyrox", "gyroy", "gyroz", "yaw", "pitch",
        "roll", "touchdown", "touchup", "touchmove",
    ]),
];

/// The keys whose names end in a number, with the first and the last number.
const NUMBERED: [(Kind, &str, u8, u8); 3] =
    [(Kind::AnyKey, "f", 1, 24), (Kind::AnyKey, "numpad", 0, 9), (Kind::Button, "button", 0, 47)];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::emulator) enum Kind {
    /// A key that a binding of `anykey` receives too.
    AnyKey,
    /// Any other key or button.
    Button,
    Axis,
    /// An axis of a gamepad. Unlike other axes, it can be given to `bindCmd`.
    Stick,
    /// A sensor or a touch screen, whose value may have several words.
    Sensor,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::emulator) struct Device {
    pub(in crate::emulator) name: &'static str,
    instance: u32,
}

impl Device {
    /// Reads a name such as `mouse` or `joystick1`.
    pub(super) fn parse(text: &[u8]) -> Option<Self> {
        let text = lowercase(text)?;
        let (name, rest) = DEVICES.iter().find_map(|name| Some((*name, text.strip_prefix(name)?)))?;
        let digits = rest.split(|c: char| !c.is_ascii_digit()).next()?;
        Some(Self { name, instance: digits.parse().unwrap_or(0) })
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name {
            "keyboard" => f.write_str(self.name),
            name => write!(f, "{name}{}", self.instance),
        }
    }
}

/// A key, a button or an axis.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::emulator) struct Control {
    pub(in crate::emulator) name: &'static str,
    number: Option<u8>,
    pub(in crate::emulator) kind: Kind,
}

impl Control {
    pub(super) const ANY_KEY: Self = Self { name: "anykey", number: None, kind: Kind::Button };

    fn parse(text: &str) -> Option<Self> {
        let text = ALIASES.iter().find(|(alias, _)| *alias == text).map_or(text, |(_, name)| name);
        let named = NAMES.iter().find_map(|&(kind, names)| {
            names.iter().find(|name| **name == text).map(|name| Self { name, number: None, kind })
        });
        named.or_else(|| {
            NUMBERED.iter().find_map(|&(kind, name, first, last)| {
                let digits = text.strip_prefix(name)?;
                let number = digits.parse().ok().filter(|number: &u8| number.to_string() == digits)?;
                (first..=last).contains(&number).then_some(Self { name, number: Some(number), kind })
            })
        })
    }

    /// Returns whether the control is pressed and released, rather than moved.
    pub(in crate::emulator) fn is_button(self) -> bool {
        matches!(self.kind, Kind::AnyKey | Kind::Button)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(in crate::emulator) struct Modifiers {
    pub(in crate::emulator) shift: bool,
    ctrl: bool,
    alt: bool,
    opt: bool,
}

/// A control with the modifier keys that are held, as in `shift-ctrl a`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::emulator) struct Action {
    pub(in crate::emulator) modifiers: Modifiers,
    pub(in crate::emulator) control: Control,
}

impl Action {
    /// Reads an action. Unknown modifiers are ignored, as the engines do.
    pub(in crate::emulator) fn parse(text: &[u8]) -> Option<Self> {
        let text = lowercase(text)?;
        let (held, control) = text.split_once(' ').unwrap_or(("", &text));
        let has = |name| held.split('-').any(|held| held == name);
        let modifiers =
            Modifiers { shift: has("shift"), ctrl: has("ctrl"), alt: has("alt") || has("cmd"), opt: has("opt") };
        Some(Self { modifiers, control: Control::parse(control)? })
    }

    pub(in crate::emulator) fn unmodified(self) -> Self {
        Self { modifiers: Modifiers::default(), ..self }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Modifiers { shift, ctrl, alt, opt } = self.modifiers;
        let names = [("cmd", alt && opt), ("shift", shift), ("ctrl", ctrl), ("alt", alt && !opt), ("opt", opt)];
        let held: Vec<_> = names.into_iter().filter(|(_, is_held)| *is_held).map(|(name, _)| name).collect();
        if !held.is_empty() {
            write!(f, "{} ", held.join("-"))?;
        }
        f.write_str(self.control.name)?;
        self.control.number.map_or(Ok(()), |number| write!(f, "{number}"))
    }
}

/// An action on a device.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::emulator) struct Input {
    pub(in crate::emulator) device: Device,
    pub(in crate::emulator) action: Action,
}
owns_nothing!(Input);

fn lowercase(text: &[u8]) -> Option<String> {
    (text.len() <= MAX_NAME_BYTES).then(|| str::from_utf8(text).ok().map(key))?
}
