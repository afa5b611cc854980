//! The mathematical functions that only one or two engines have.

use tscript::Dialect;

use crate::scripts::Session;

#[test]
fn numbers_are_read_rounded_and_limited() {
    Session::new("").check(&[
        ("mRoundF(7.4, 0.5) SPC mRoundF(-7.4, 0.5) SPC mRoundF(7.2, 0.5)", "7.5 -7.5 7"),
        ("mRoundF(7.25, 0.5) SPC mRoundF(-15, 10) SPC mRoundF(1.3, 0)", "7 -10 1.3"),
        ("mClampF(0.1, 0.2, 5) SPC mClampF(2.5, 0.2, 5) SPC mClampF(9, 0.2, 5.5)", "0.2 2.5 5.5"),
        ("getMinF(1.5, 2) SPC getMaxF(1.5, -2)", "1.5 1.5"),
        (
            r#"atoi(" -12.9px") SPC atoi("123456789") SPC atoi("2e1") SPC atoi("x") SPC atoi(2.9)"#,
            "-12 123456789 2 0 2",
        ),
        (r#"atof("1.50 m") SPC atof("2e1") SPC atof("x")"#, "1.5 20 0"),
        (r#"unscientific("1e+07") SPC unscientific("-2.5e-05") SPC unscientific(100)"#, "10000000 -0.000025 100"),
        (r#"unscientific("0.9999999") SPC unscientific(0) SPC unscientific("x")"#, "1 0 "),
    ]);
}

#[test]
fn colours_and_matrices_of_effects() {
    Session::of(Dialect::T3d4, "").check(&[
        (r#"ColorScale("1 0.5 0", 0.5)"#, "0.5 0.25 0 0.5"),
        ("ColorScale(Blue, 2)", "0 0 2 2"),
        ("getColorFromHSV()", "1 1 1 1"),
        ("getColorFromHSV(30, 1, 1)", "1 0.5 0 1"),
        ("getColorFromHSV(570, 0.5, 0.8, 0.25)", "0.4 0.6 0.8 0.25"),
        ("getColorFromHSV(-30, 1, 1)", "0 0 0 1"),
        (r#"MatrixInverseMulVector("0 1 0 -1 0 0 0 0 1", "1 2 3")"#, "2 -1 3"),
        (r#"moveTransformAbs("1 0 0 0 1 0 0 0 1", "5 5 5")"#, "1 0 0 0 1 0 0 0 1"),
        (r#"moveTransformRel("1 2 3 0 0 1 0", "5 5 5")"#, "1 2 3 0 0 1 0 0 0"),
    ]);
}

#[test]
fn rotations_have_their_older_names() {
    Session::new("").check(&[
        (r#"rotation::add("10 20 30", "1 2 3")"#, "11 22 33"),
        (r#"rotation::subtract("0 0 1 90", "0 0 1 30") $= SubtractRotation("0 0 1 90", "0 0 1 30")"#, "1"),
        (r#"getWords(rotation::interpolate("0 0 1 0", "0 0 1 90", 0.5), 2)"#, "45"),
        (r#"getWord(rotation::lookAt("0 0 0", "1 0 0"), 2)"#, "90"),
        (r#"rotation::getDirection("0 0 0")"#, "0 1 0"),
    ]);
}

/// From the seed 1, the generator draws 16807, 282475249 and 1622650073.
#[test]
fn random_members_and_sequences() {
    let setup = "new SimSet(Bag) { new SimObject(A); new SimObject(B); new SimObject(C); }; setRandomSeed(1);";
    Session::new(setup).check(&[
        ("Bag.getRandom().name SPC Bag.getRandom().name SPC Bag.getRandom().name", "B B C"),
        ("new SimSet().getRandom() @ getRandomSeed()", "1622650073"),
        ("setDetermRandomSeed(1) @ setDetermRandom2Seed(1) @ getDetermRandom(9) SPC getDetermRandom(99, 0)", "7 49"),
        ("getDetermRandom2() SPC getRandomSeed()", "7.82637e-06 1622650073"),
    ]);
}

#[test]
fn a_random_direction_keeps_to_its_angles() {
    Session::new("").check(&[
        (r#"getRandomDir("0 1 0", 0, 0, 0, 0)"#, "0 1 0"),
        (r#"getRandomDir("0 1 0", 60, 60).y"#, "0.5"),
        (r#"getRandomDir("0 1 0", 30, 30, 0, 0)"#, "0 0.866025 -0.5"),
    ]);
}

#[test]
fn identifiers_are_uuids() {
    Session::new("new SimObject(Thing).assignPersistentId(); $id = Thing.persistentId;").check(&[
        (r#"strIsMatchExpr("{????????-????-4???-????-????????????}", GenerateGUID())"#, "1"),
        ("Thing.assignPersistentId() @ strlen($id) SPC (Thing.persistentId $= $id)", "36 1"),
    ]);
}

/// PCG's demonstration program prints 0xa15c02b7, 0x7b47f409 and 0xba1d3330 for this seed and stream.
#[test]
fn a_generator_object_is_pcg32() {
    Session::of(Dialect::T2d, "new RandomNumberGenerator(Dice).setSeed(42, 54);").check(&[
        (
            "Dice.getRandom(1000) SPC Dice.getRandom(1000)",
            &format!("{} {}", 0xa15c_02b7_u32 % 1000, 0x7b47_f409 % 1000),
        ),
        ("Dice.getRandom()", "3.12247578e+09"),
        ("new RandomNumberGenerator().getRandom(1)", "0"),
    ]);
}

/// The values come from Perlin's formula, with the permutations that GCC's `std::shuffle` gives for these seeds.
#[test]
fn noise_follows_its_seed() {
    Session::new("new NoiseGenerator(Hills);")
        .check(&[
            (r#"Hills.getNoise(1.5, -2.25) SPC Hills.getNoise("1.5 -2.25")"#, "0.264832 0.264832"),
            ("Hills.setSeed(42) @ Hills.getNoise(1.5, -2.25)", "0.15155"),
            ("Hills.setSeed(0) @ Hills.getNoise(300.75, 7.5)", "0.233354"),
            ("Hills.getComplexNoise(1.25, 0.75, 3, 0.5)", "0.455321"),
        ])
        .warns("Hills.getNoise(1)", "0", "two numbers");
}

#[test]
fn a_curve_interpolates_between_its_points() {
    Session::new("new SimResponseCurve(Ramp); Ramp.addPoint(4, 0); Ramp.addPoint(0, 10); Ramp.addPoint(2, 20);")
        .warns("Ramp.addPoint(2, 99)", "", "already")
        .check(&[
            ("Ramp.getValue(-1) SPC Ramp.getValue(1) SPC Ramp.getValue(2)", "10 15 20"),
            ("Ramp.getValue(3.5) SPC Ramp.getValue(4) SPC Ramp.getValue(9)", "5 0 0"),
            ("Ramp.clear() @ Ramp.getValue(1)", "0"),
        ]);
}
