// A loop that was compiled while it was long, and then has at most one turn.
function total(%turns) { for (%i = 0; %i < %turns; %i++) %sum = (%sum + %i) % 77; return %sum; }
function main() { for (%i = 0; %i < 6000000; %i++) %sum = (call("total", %i & 1) + %sum + 1) % 997; return %sum; }
echo(total(900000) SPC total(900000) SPC main());
