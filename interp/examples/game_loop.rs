//! A game loop with native classes, a global that is bound to the game's state, and a step budget for each frame.
//!
//!     cargo run -p tscript --example game_loop

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use tscript::{Class, Interpreter, Job, Level, Object, Output, Result};

const FRAME: Duration = Duration::from_millis(20);
const STEPS_PER_FRAME: u64 = 2000;

const SCRIPT: &str = r#"
function Ship::onAdd(%this) {
   %this.schedule(100, plan);
}

// This takes more steps than one frame allows. The game continues while it runs.
function Ship::plan(%this) {
   %start = $frame;
   for (%i = 0; %i < 3000; %i++)
      %best = getMax(%best, %i % 7);
   echo(%this.getName() SPC "planned over" SPC ($frame > %start ? "several frames" : "one frame"));
   %this.burn(%best SPC "0 0");
}

function Ship::onDocked(%this) {
   echo(%this.getName() SPC "docked with" SPC %this.fuel SPC "fuel");
   %this.delete();
}

new SimGroup(Scene) {
   new Ship(Kestrel) { position = "0 2 0"; fuel = 10; };
};
"#;

#[derive(Default)]
struct Body {
    position: [f32; 3],
    velocity: [f32; 3],
}

#[derive(Default)]
struct Ship {
    fuel: i32,
}

fn register_classes(vm: &mut Interpreter) -> Result<()> {
    vm.register_class(
        Class::new("Body", Body::default)
            .field("position", |body| body.position, |body, position| body.position = position)
            .method(
                "setVelocity(velocity)",
                "Sets how far it moves in a second.",
                |body: &mut Body, velocity: [f32; 3]| body.velocity = velocity,
            )
            .script_callbacks(),
    )?;
    vm.register_class(Class::new("Ship", Ship::default).parent("Body").field(
        "fuel",
        |ship| ship.fuel,
        |ship, fuel| ship.fuel = fuel,
    ))?;
    // A method that needs more than its own data takes the interpreter and the object.
    vm.register_method(
        "Ship::burn(velocity)",
        "Spends fuel to change course.",
        |vm: &mut Interpreter, this: Object, velocity: [f32; 3]| {
            if let Some(ship) = vm.data_mut::<Ship>(this) {
                ship.fuel -= 1;
            }
            vm.call_method(this, "setVelocity", (velocity,))
        },
    )
}

fn move_bodies(vm: &mut Interpreter, scene: Object) -> Result<()> {
    for object in vm.members(scene) {
        let Some(body) = vm.data_mut::<Body>(object) else { continue };
        for (position, velocity) in body.position.iter_mut().zip(body.velocity) {
            *position += velocity * FRAME.as_secs_f32();
        }
        if body.position[0] >= 3.0 {
            // A short callback runs at once, even while the frame's job is paused.
            vm.call_method(object, "onDocked", ())?;
        }
    }
    Ok(())
}

fn play(output: impl Output + 'static) -> Result<()> {
    let mut vm = Interpreter::builder().output(output).build();
    register_classes(&mut vm)?;
    let frame = Rc::new(Cell::new(0));
    let shown = frame.clone();
    vm.bind_global("$frame", move || shown.get(), |_| {});
    vm.run(Job::source("game.cs", SCRIPT))?;

    let scene = vm.find("Scene").expect("the script makes it");
    let mut owed = Duration::ZERO;
    while !vm.members(scene).is_empty() {
        frame.set(frame.get() + 1);
        // Time that passes while events overrun their frame is simulated afterwards.
        owed += FRAME;
        if !vm.is_paused() {
            vm.start(Job::advance(std::mem::take(&mut owed)))?;
        }
        vm.resume(STEPS_PER_FRAME)?;
        move_bodies(&mut vm, scene)?;
    }
    Ok(())
}

#[allow(clippy::disallowed_methods)]
fn main() -> Result<()> {
    play(|_: Level, line: &[u8]| println!("{}", String::from_utf8_lossy(line)))
}

#[test]
fn the_ship_docks() {
    let output = tscript::Capture::default();
    play(output.clone()).unwrap();
    assert_eq!(output.stdout(), "Kestrel planned over several frames\nKestrel docked with 9 fuel\n");
    assert!(output.diagnostics().is_empty());
}
