//! Installs the CMake package and the pkg-config files as `docs/c-api.md` says, and uses them from empty folders.
//!
//! This needs CMake, pkg-config and a C++ compiler: `cargo test -p tscript-capi -- --ignored`. It is a program of its
//! own, with one test, because it builds the libraries again while other tests would be linking them.

#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use tscript_testing::Process;

/// Runs a shell script in a folder, and returns what it printed. `$CAPI` is this crate, and `$TARGET` is the folder
/// of the build that is being tested.
#[track_caller]
fn shell(folder: &Path, script: &str) -> String {
    let (log, target) = (folder.join("log"), Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap());
    let file = fs::File::create(&log).unwrap();
    let mut command = Command::new("sh");
    command.current_dir(folder).args(["-ec", script]).env("CAPI", env!("CARGO_MANIFEST_DIR")).env("TARGET", target);
    // Cargo puts its own folders on this path, where a program would find the library that it was not meant to.
    command.env_remove("LD_LIBRARY_PATH").stdin(Stdio::null()).stdout(file.try_clone().unwrap()).stderr(file);
    let status = Process::spawn_for(Duration::from_secs(1800), &mut command).wait();
    let printed = fs::read_to_string(log).unwrap();
    assert!(status.success(), "{script}\n{printed}");
    printed
}

const REUSE_BUILD: &str = r#"-DTSCRIPT_CARGO_PROFILE=dev -DTSCRIPT_CARGO_TARGET_DIR="$TARGET""#;

/// Runs a build of the C++ example, and checks which library it has.
#[track_caller]
fn assert_plays(folder: &Path, program: &str, is_shared: bool) {
    assert!(shell(folder, &format!(r#"{program} "$CAPI/../examples/vault""#)).contains("2 items are hidden"));
    let libraries = shell(folder, &format!("ldd {program}"));
    assert_eq!(libraries.contains("libtscript_capi.so =>"), is_shared, "{libraries}");
}

#[test]
#[ignore = "needs CMake, pkg-config and a C++ compiler"]
fn the_package_works_after_it_is_moved_and_as_a_subdirectory() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    shell(folder, &format!(r#"cmake -S "$CAPI" -B build {REUSE_BUILD} && cmake --build build"#));
    shell(folder, "cmake --install build --prefix first && rm -r build && mv first prefix");

    for (build, is_shared) in [("static", false), ("shared", true)] {
        let options = format!(r#"-DCMAKE_PREFIX_PATH="$PWD/prefix" -DTSCRIPT_SHARED={is_shared}"#);
        shell(folder, &format!(r#"cmake -S "$CAPI/examples/vault" -B {build} {options} && cmake --build {build}"#));
        assert_plays(folder, &format!("{build}/vault"), is_shared);
    }

    fs::create_dir(folder.join("later")).unwrap();
    let later = "cmake_minimum_required(VERSION 3.16)\nproject(later C)\nfind_package(tscript 99 REQUIRED)\n";
    fs::write(folder.join("later/CMakeLists.txt"), later).unwrap();
    let refusal = shell(folder, r#"! cmake -S later -B later/build -DCMAKE_PREFIX_PATH="$PWD/prefix""#);
    assert!(refusal.contains(concat!("version: ", env!("CARGO_PKG_VERSION"))), "{refusal}");

    let find = r#"export PKG_CONFIG_PATH="$(dirname "$(find "$PWD/prefix" -name tscript.pc)")""#;
    assert_eq!(shell(folder, &format!("{find}; pkg-config --modversion tscript")).trim(), env!("CARGO_PKG_VERSION"));
    for (module, is_shared) in [("tscript-static", false), ("tscript", true)] {
        let flags =
            format!("$(pkg-config --cflags --libs {module}) -Wl,-rpath,$(pkg-config --variable=libdir {module})");
        shell(folder, &format!(r#"{find}; c++ -std=c++17 "$CAPI/examples/vault/main.cpp" {flags} -o {module}"#));
        assert_plays(folder, &format!("./{module}"), is_shared);
    }

    let engine = "\
cmake_minimum_required(VERSION 3.16)
project(engine CXX)
add_subdirectory($ENV{CAPI} tscript)
add_executable(vault $ENV{CAPI}/examples/vault/main.cpp)
target_compile_features(vault PRIVATE cxx_std_17)
target_link_libraries(vault PRIVATE tscript::tscript)
";
    fs::write(folder.join("CMakeLists.txt"), engine).unwrap();
    shell(folder, &format!("cmake -S . -B engine {REUSE_BUILD} && cmake --build engine --target vault"));
    assert_plays(folder, "engine/vault", false);
}
