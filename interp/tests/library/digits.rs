//! The same script gives the same digits on every system. These tests also run in the Windows build.

use tscript::Dialect;

use crate::scripts::Session;

/// A power of two scales a float exactly, so that nine places show all of its bits.
const ALL_DIGITS: &str = "function all(%x) { return mFloatLength(%x * 1048576, 9); }";

#[test]
fn these_results_are_the_floats_nearest_to_the_true_values() {
    Session::of(Dialect::T3d4, ALL_DIGITS).check(&[
        ("all(mSin(1))", "882346.250000000"),
        ("all(mSin(1e22))", "-769740.250000000"),
        ("all(mCos(100000))", "-1047905.750000000"),
        ("all(mTan(1.5))", "14786411.000000000"),
        ("all(mAsin(0.75))", "889257.562500000"),
        ("all(mAcos(0.25))", "1382144.875000000"),
        ("all(mAtan(1, 3))", "337379.906250000"),
        ("all(mLog(10))", "2414435.500000000"),
        ("all(mPow(2.5, 0.375))", "1478520.750000000"),
    ]);
}

/// The libraries of two systems disagree on few arguments, so this pins the checksum of many results.
#[test]
fn a_thousand_results_of_each_function_keep_their_digits() {
    for (call, checksum) in [
        ("mSin($x * 1000)", "1206064485"),
        ("mCos($x * 1000)", "1331308698"),
        ("mTan($x * 1000)", "1824827955"),
        ("mAsin($x)", "-246407335"),
        ("mAcos($x)", "-1211804270"),
        ("mAtan($x, 0.3)", "799473727"),
        ("mLog($x)", "-740443778"),
        ("mPow($x, 0.7)", "-28309109"),
        ("mEase(easeInElastic, $x)", "-473767445"),
        ("mEase(easeOutBounce, $x)", "-1522389618"),
    ] {
        let sweep = format!("for ($i = 1; $i <= 1000; $i++) {{ $x = $i / 1000; $digits = $digits SPC all({call}); }}");
        let found = Session::of(Dialect::T3d4, ALL_DIGITS).run(&sweep).printed("echo(getStringCRC($digits))");
        assert_eq!(found.trim_end(), checksum, "{call}");
    }
}
