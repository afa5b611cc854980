//! Measures how long reloading a large file takes.

use std::time::Instant;

use tscript::{Folder, Interpreter};

use crate::Outcome;
use crate::process::median;

const FUNCTIONS: usize = 200;

/// Returns the source of a ten-line function that returns `version`.
fn function(number: usize, version: usize) -> String {
    format!(
        "function Weapon{number}::onFire(%this, %owner, %slot)
{{
   %muzzle = VectorAdd(%owner.getMuzzlePoint(%slot), VectorScale(%owner.velocity, 0.25));
   for (%i = 0; %i < %this.shots; %i++)
      if (%owner.ammo[%this.kind] > 0 && !$Game::paused)
         MissionCleanup.add(new ScriptObject() {{ class = Shot; position = %muzzle; owner = %owner; }});
   $Stats[%owner.name, \"shots\"] += %this.shots;
   return {version};
}}

"
    )
}

pub(crate) fn reload() -> Outcome {
    let folder = tempfile::tempdir()?;
    let mut vm = Interpreter::builder().files(Folder::new(folder.path())?).build();
    let mut times = Vec::new();
    for version in 0..51 {
        std::fs::write(
            folder.path().join("weapons.cs"),
            (0..FUNCTIONS).map(|number| function(number, version)).collect::<String>(),
        )?;
        let start = Instant::now();
        vm.reload("weapons.cs")?;
        times.push(start.elapsed().as_secs_f64());
        if vm.call("Weapon7::onFire", ())?.to_string() != version.to_string() {
            return Err("a reload left an old function".into());
        }
    }
    println!("Reloading {} lines: {:.2} ms", FUNCTIONS * 10, median(times) * 1e3);
    Ok(())
}
