//! The options of an interpreter. A name that is not known is an error, since a misspelled limit would not hold.

use serde::Deserialize;
use tscript::{Builder, Engine, Feature, FileAccess, Interpreter, Limits, Policy};
use wasm_bindgen::prelude::*;

use crate::host::Host;
use crate::vm::Vm;
use crate::{Failure, Outcome, from_json, to_json};

/// A module has 4 GB, and scripts can take a few times their limit.
pub(crate) const MAX_MEMORY: usize = 1 << 30;
const DEFAULT_MEMORY: usize = 256 << 20;
/// A byte can take three in UTF-8, and JavaScript reads at most 512 MB as one string.
const MAX_STRING_BYTES: usize = 128 << 20;
/// How deep calls between the host and scripts can nest in the half megabyte of stack that a browser's worker has.
const MAX_HOST_DEPTH: usize = 32;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Options {
    dialect: Option<String>,
    #[serde(default)]
    limits: JsLimits,
    #[serde(default)]
    policy: JsPolicy,
    has_clock: bool,
}

/// The limits to change. Each is a float, so that a number beyond 32 bits gets an error that names its limit.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct JsLimits {
    steps: Option<f64>,
    total_steps: Option<f64>,
    memory: Option<f64>,
    frames: Option<f64>,
    host_depth: Option<f64>,
    nesting: Option<f64>,
    string_bytes: Option<f64>,
    file_bytes: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct JsPolicy {
    files: Option<JsAccess>,
    forbid: Vec<JsFeature>,
    without_functions: Vec<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum JsAccess {
    None,
    ReadOnly,
    Full,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum JsFeature {
    Loops,
    Functions,
    Objects,
    GlobalWrites,
    Eval,
}

impl From<JsFeature> for Feature {
    fn from(feature: JsFeature) -> Feature {
        match feature {
            JsFeature::Loops => Feature::Loops,
            JsFeature::Functions => Feature::Functions,
            JsFeature::Objects => Feature::Objects,
            JsFeature::GlobalWrites => Feature::GlobalWrites,
            JsFeature::Eval => Feature::Eval,
        }
    }
}

pub(crate) fn engine(name: Option<&str>) -> Outcome<Option<Engine>> {
    name.map(str::parse).transpose().map_err(Failure::usage)
}

impl Options {
    pub(crate) fn engine(&self) -> Outcome<Option<Engine>> {
        engine(self.dialect.as_deref())
    }

    /// Returns a builder with the limits, the policy and the clock.
    pub(crate) fn builder(&self, host: &Host) -> Outcome<Builder> {
        let mut limits = Limits::default();
        (limits.memory, limits.host_depth, limits.string_bytes) =
            (Some(DEFAULT_MEMORY), MAX_HOST_DEPTH, MAX_STRING_BYTES);
        let builder = Interpreter::builder().limits(self.limits.apply(limits)?).policy(self.policy.policy());
        Ok(if self.has_clock { builder.clock(host.clone()) } else { builder })
    }
}

impl JsLimits {
    fn apply(&self, mut limits: Limits) -> Outcome<Limits> {
        let steps = |name, given: Option<f64>, old| match given {
            Some(steps) => Ok(Some(checked(name, steps, f64::MAX)? as u64).filter(|&steps| steps < u64::MAX)),
            None => Outcome::Ok(old),
        };
        let size = |name, given: Option<f64>, max: usize, old| {
            given.map_or(Ok(old), |size| checked(name, size, max as f64).map(|size| size as usize))
        };
        limits.steps = steps("steps", self.steps, limits.steps)?;
        limits.total_steps = steps("totalSteps", self.total_steps, limits.total_steps)?;
        limits.memory = Some(size("memory", self.memory, MAX_MEMORY, limits.memory.unwrap_or(DEFAULT_MEMORY))?);
        limits.frames = size("frames", self.frames, usize::MAX, limits.frames)?;
        limits.host_depth = size("hostDepth", self.host_depth, MAX_HOST_DEPTH, limits.host_depth)?;
        limits.nesting = size("nesting", self.nesting, Limits::default().nesting, limits.nesting)?;
        limits.string_bytes = size("stringBytes", self.string_bytes, MAX_STRING_BYTES, limits.string_bytes)?;
        limits.file_bytes = size("fileBytes", self.file_bytes, MAX_STRING_BYTES, limits.file_bytes)?;
        Ok(limits)
    }
}

fn checked(name: &str, limit: f64, max: f64) -> Outcome<f64> {
    match limit {
        ..0.0 => Err(Failure::usage(format!("the limit `{name}` cannot be negative"))),
        _ if limit > max => {
            Err(Failure::usage(format!("the limit `{name}` can be at most {} in WebAssembly", max as u64)))
        }
        _ => Ok(limit),
    }
}

impl JsPolicy {
    fn policy(&self) -> Policy {
        let policy = Policy::default().files(match self.files {
            Some(JsAccess::None) => FileAccess::None,
            Some(JsAccess::ReadOnly) => FileAccess::ReadOnly,
            Some(JsAccess::Full) | None => FileAccess::Full,
        });
        let policy = self.forbid.iter().map(|&feature| feature.into()).fold(policy, Policy::forbid);
        self.without_functions.iter().fold(policy, |policy, name| policy.without_function(name))
    }
}

#[wasm_bindgen]
impl Vm {
    #[wasm_bindgen(js_name = setLimits)]
    pub fn set_limits(&self, json: &str) -> Outcome {
        let (given, old): (JsLimits, _) = (from_json(json)?, self.try_with(|vm| Ok(vm.limits()))?);
        let limits = given.apply(old)?;
        if limits.file_bytes != old.file_bytes {
            return Err(Failure::usage("the limit `fileBytes` can only be set when an interpreter is created"));
        }
        self.with(move |vm| vm.set_limits(limits))
    }

    pub fn forbid(&self, json: &str) -> Outcome {
        let feature: JsFeature = from_json(json)?;
        self.with(move |vm| vm.forbid(feature.into()))
    }
}

#[wasm_bindgen]
pub fn dialects() -> String {
    to_json(&Engine::all().map(Engine::name).collect::<Vec<_>>())
}
