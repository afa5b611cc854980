// Logic gates that are wired together by name; changes spread through a queue, a tick at a time.
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
function AndGate::output(%this) { return %this.pin[0] && %this.pin[1]; }
function NorGate::output(%this) { return !(%this.pin[0] || %this.pin[1]); }
function XorGate::output(%this) { return %this.pin[0] != %this.pin[1]; }
function FlipGate::output(%this) { return %this.pin[0] ? !%this.powered : %this.powered; }
function Gate::connect(%this, %target, %pin)
{
   %this.wire[%this.numWires] = %target TAB %pin;
   %this.numWires++;
}
function Gate::setPin(%this, %pin, %value)
{
   %this.pin[%pin] = %value;
   if (!%this.queued)
   {
      %this.queued = true;
      $Logic::Pending.add(%this);
   }
}
function Gate::update(%this)
{
   %this.queued = false;
   %now = %this.output();
   if (%now == %this.powered)
      return;
   %this.powered = %now;
   $Flips = ($Flips + %this.serial) % 99991;
   for (%i = 0; %i < %this.numWires; %i++)
   {
      %target = getField(%this.wire[%i], 0);
      if (isObject(%target))
         %target.setPin(getField(%this.wire[%i], 1), %now);
   }
}
function logicTick()
{
   %batch = $Logic::Pending;
   $Logic::Pending = $Logic::Spare;
   $Logic::Spare = %batch;
   for (%i = 0; %i < %batch.getCount(); %i++)
      %batch.getObject(%i).update();
   %batch.clear();
}
$Logic::Pending = new SimSet();
$Logic::Spare = new SimSet();
for ($i = 0; $i < 200; $i++)
   $gate[$i] = new ScriptObject("_gate" @ $i) {
      class = getWord("And Nor Xor Flip Xor", $i % 5) @ "Gate";
      superClass = Gate; serial = $i; numWires = 0; powered = false;
   };
for ($i = 8; $i < 200; $i++)
   for ($pin = 0; $pin < 2; $pin++)
      $gate[rnd(200)].connect("_gate" @ $i, $pin);
for ($tick = 0; $tick < 19000; $tick++)
{
   $gate[$tick % 8].setPin($tick % 3 == 0, rnd(2));
   logicTick();
}
echo($Flips);
