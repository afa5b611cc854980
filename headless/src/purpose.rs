//! Infers from a native's name what is lost when only a stand-in answers it.

use serde::Serialize;

use crate::emulator::usage::{Kind, NativeName};

/// What a native is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Purpose {
    /// The native changes something that a game's logic may depend on.
    Effect,
    /// The native only answers a question.
    Query,
    /// The native only draws, makes sound, sends clients what they draw, or sets up the window, the devices or the log.
    Presentation,
}

/// The first words of the names of queries.
const QUERY_WORDS: &str = "are calc can check compute count enumerate find get has is query";

/// The words that mark a native or its class as presentation. A wrong entry would hide a lost effect, so a word that
/// games also use for logic, such as `play`, `camera` or `window`, is not here.
const PRESENTATION_WORDS: &str = "alx audio bitmap cloaked color cubemap cursor decal display draw fade flash font \
    fov fullscreen gamma gfx gl light lighting lights material materials mesh music openal particle render repaint \
    resolution screen sfx shader shaders shadow skin sound splash texture textures video whiteout";

/// The natives and classes of presentation that have none of those words.
const PRESENTATION_NAMES: &str = "activateDirectInput centerWindow clearPaths clearScopeToClient deactivateDirectInput \
    disableJoystick enableGamepad enableJoystick enableWinConsole lockMouse outputDebugLine play2D play3D PostEffect \
    purgeResources resetGhosting scopeToClient scrollToBottom scrollToTop setAlpha setCanvasTitle setLogMode \
    setMissionCRC setScopeAlways setWindowPosition setWindowTitle setZoomSpeed showWindow StartClientReplication \
    StartFoliageReplication transmitPaths";

impl Purpose {
    /// Returns the purpose of a function or a method, or `None` for a class.
    pub(crate) fn of(native: &NativeName) -> Option<Self> {
        let has = |list: &str, word: &str| list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word));
        let mut names = native.class.iter().map(String::as_str).chain(native.name.split("::"));
        let is_presentation = |name| has(PRESENTATION_NAMES, name) || words(name).any(|w| has(PRESENTATION_WORDS, w));
        let own_name = native.name.rsplit("::").next().unwrap_or_default();
        // A library's prefix may come first, as in `XBLiveGetPartyId`.
        let is_query = |(at, word)| has(if at == 0 { QUERY_WORDS } else { "get" }, word);
        match native.kind {
            Kind::Class => None,
            _ if names.any(is_presentation) => Some(Self::Presentation),
            _ if words(own_name).enumerate().any(is_query) => Some(Self::Query),
            _ => Some(Self::Effect),
        }
    }
}

/// Splits a name such as `SFXSource` or `setMLText2` where a capital letter starts a word, and drops all but letters.
pub(crate) fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_ascii_alphabetic()).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let is_capital = |at: usize| rest.as_bytes().get(at).map(u8::is_ascii_uppercase);
            let starts_word = |&at: &usize| {
                is_capital(at) == Some(true) && [is_capital(at - 1), is_capital(at + 1)].contains(&Some(false))
            };
            let word;
            (word, rest) = rest.split_at((1..rest.len()).find(starts_word).unwrap_or(rest.len()));
            Some(word).filter(|word| !word.is_empty())
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_words_of_a_name_decide_its_purpose() {
        for (class, name, purpose) in [
            (Some("ShapeBase"), "applyImpulse", Purpose::Effect),
            (Some("Player"), "setFlightMode", Purpose::Effect),
            (None, "issueOrder", Purpose::Effect),
            (None, "Terrain::getHeight", Purpose::Query),
            (Some("SFXSource"), "play", Purpose::Presentation),
            (Some("ShapeBase"), "setDamageFlash", Purpose::Presentation),
            (None, "alxPlay2", Purpose::Presentation),
        ] {
            let kind = class.map_or(Kind::Function, |_| Kind::Method);
            assert_eq!(Purpose::of(&NativeName::new(kind, class, name)), Some(purpose), "{name}");
        }
    }
}
