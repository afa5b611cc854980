//! The names that one engine gives to what another engine's built-in does already.

use super::Library;

pub(super) fn register(lib: &mut Library) {
    lib.section("Other names");
    for (signature, original, help) in [
        ("SimObject::hasFunction(name)", "SimObject::isMethod", "Does the same as `SimObject::isMethod`."),
        ("SimSet::deleteAll()", "SimSet::deleteAllObjects", "Does the same as `SimSet::deleteAllObjects`."),
        ("getTimeRemaining(event)", "getEventTimeLeft", "Does the same as `getEventTimeLeft`."),
        ("getMinF(a, b)", "getMin", "Does the same as `getMin`."),
        ("getMaxF(a, b)", "getMax", "Does the same as `getMax`."),
        ("getFileLength(path)", "fileSize", "Does the same as `fileSize`."),
        ("deletePrefs(path)", "fileDelete", "Does the same as `fileDelete`."),
    ] {
        lib.alias(signature, help, original);
    }
    if lib.rules().math.has_rotation_namespace {
        for (signature, original, help) in [
            ("rotation::add(a, b, form)", "AddRotation", "Does the same as `AddRotation`."),
            ("rotation::subtract(a, b)", "SubtractRotation", "Does the same as `SubtractRotation`."),
            ("rotation::lookAt(origin, target, up)", "RotationLookAt", "Does the same as `RotationLookAt`."),
            ("rotation::getDirection(rotation)", "getRotationDirection", "Does the same as `getRotationDirection`."),
        ] {
            lib.alias(signature, help, original);
        }
    }
}
