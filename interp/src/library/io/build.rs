//! Functions that describe the engine's build. They answer as a release build of the dialect's engine without editors
//! would.

use crate::library::Library;

pub(super) fn register(lib: &mut Library) {
    let engine = &lib.rules().release;
    lib.function("isDebugBuild()", "Always false.", || false);
    lib.function("isShippingBuild()", "Always false.", || false);
    lib.function("isToolBuild()", "Always false, so that games do not load their editors.", || false);
    lib.function("getBuildString()", "`Release`.", || "Release");
    lib.function(
        "getCompileTimeString()",
        "A fixed date, so that output does not depend on the build.",
        || "Jan  1 2020 at 00:00:00",
    );
    lib.function("getEngineName()", "The name of the dialect's engine.", move || engine.engine_name);
    lib.function("getVersionNumber()", "The version of the dialect's engine, as a number.", move || {
        engine.version_number
    });
    for signature in ["getVersionString()", "getEngineVersion()"] {
        lib.function(signature, "The version of the dialect's engine, as text.", move || engine.version);
    }
    lib.function("getAppVersionNumber()", "1000, the version of a new project.", || 1000);
    lib.function("getAppVersionString()", "`1.0.0.0`, the version of a new project.", || "1.0.0.0");
}
