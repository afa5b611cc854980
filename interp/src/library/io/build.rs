//! Functions that describe the engine's build. They answer as a release build of the dialect's engine without editors
//! would.

use crate::library::Library;

pub(super) fn register(lib: &mut Library) {
    let engine = &lib.rules().release;
    lib.function("isDebugBuild()", "Returns false in every dialect.", || false);
    lib.function("isShippingBuild()", "Returns false in every dialect.", || false);
    lib.function("isToolBuild()", "Returns false, so that games do not load their editors.", || false);
    lib.function("isRelease()", "Returns true in every dialect.", || true);
    lib.function("getBuildString()", "Returns \"Release\".", || "Release");
    lib.function(
        "getCompileTimeString()",
        "Returns a fixed date and time, so that output does not depend on when tscript was built.",
        || "Jan  1 2020 at 00:00:00",
    );
    lib.function("getEngineName()", "Returns the name of the dialect's engine, such as \"Torque 3D\".", move || {
        engine.engine_name
    });
    lib.function(
        "getVersionNumber()",
        "Returns the version of the dialect's engine as a number, such as 4003.",
        move || engine.version_number,
    );
    for signature in ["getVersionString()", "getEngineVersion()"] {
        lib.function(signature, "Returns the version of the dialect's engine as text, such as \"4.0.3\".", move || {
            engine.version
        });
    }
    lib.function("getAppVersionNumber()", "Returns 1000, which is the version number of a new Torque project.", || {
        1000
    });
    lib.function(
        "getAppVersionString()",
        "Returns \"1.0.0.0\", which is the version of a new Torque project.",
        || "1.0.0.0",
    );
}
