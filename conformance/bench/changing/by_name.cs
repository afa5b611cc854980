// Small functions that were compiled for a loop, and are then called by name.
function next(%x) { return %x + 1; }
function mix(%x) { return %x * 3 % 17; }
function direct() { for (%i = 0; %i < 500000; %i++) %sum = (next(%sum) + mix(%i)) % 1000; return %sum; }
function byName() { for (%i = 0; %i < 4000000; %i++) %sum = (call("next", %sum) + call("mix", %i)) % 1000; return %sum; }
echo(direct() SPC byName());
