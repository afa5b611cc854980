//! Boots the game named on the command line, with one stand-in replaced by a real native.

use std::time::Duration;

use tscript::{Capture, Interpreter};
use tscript_headless::Game;

fn main() -> tscript::Result<()> {
    let mut args = std::env::args().skip(1);
    let game = Game::new(args.next().unwrap_or(".".into())).args(args);
    let mut boot = game.prepare(Interpreter::builder(), Capture::default())?;

    let vm = boot.interpreter();
    vm.register_function("setNetPort(port)", "Opens a port.", |port: i32| {
        println!("the game wants port {port}");
        true
    })?;

    boot.run(Duration::from_secs(60))?;
    println!("{}", boot.report());
    Ok(())
}
