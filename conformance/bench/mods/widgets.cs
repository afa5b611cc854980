// Builds a tree of menu widgets, lays it out, clicks on it, and throws it away; buttons run a command.
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
function Widget::layout(%this, %x, %y, %w, %h)
{
   %this.position = %x SPC %y;
   %this.extent = %w SPC %h;
   %count = %this.getCount();
   for (%i = 0; %i < %count; %i++)
   {
      if (%this.stacking $= "vertical")
         %this.getObject(%i).layout(2, mFloor(%h / %count) * %i, %w - 4, mFloor(%h / %count));
      else
         %this.getObject(%i).layout(mFloor(%w / %count) * %i, 2, mFloor(%w / %count), %h - 4);
   }
}
function Widget::findHit(%this, %x, %y)
{
   %x -= getWord(%this.position, 0);
   %y -= getWord(%this.position, 1);
   if (!%this.visible || %x < 0 || %y < 0 || %x >= getWord(%this.extent, 0) || %y >= getWord(%this.extent, 1))
      return 0;
   foreach (%child in %this)
      if (%hit = %child.findHit(%x, %y))
         return %hit;
   return %this;
}
function Widget::onClick(%this) { $Misses++; }
function MenuButton::onClick(%this) { eval(%this.command); }
function CheckBox::onClick(%this)
{
   %this.checked = !%this.checked;
   %this.text = (%this.checked ? "[x]" : "[ ]") SPC "Option";
   $Sum = ($Sum + %this.checked + strlen(%this.text)) % 99991;
}
function pickItem(%n) { $Sum = ($Sum * 3 + %n) % 99991; }
function buildMenu(%depth)
{
   %kind = %depth < 3 ? "Panel" : (rnd(4) ? "CheckBox" : "MenuButton");
   %w = new ScriptGroup() { class = %kind; superClass = Widget; visible = true; };
   if (%kind $= "Panel")
   {
      %w.stacking = %depth % 2 ? "vertical" : "horizontal";
      for (%i = 2 + rnd(3); %i >= 0; %i--)
         %w.add(buildMenu(%depth + 1));
   }
   else
   {
      %w.command = "pickItem(" @ rnd(500) @ ");";
      %w.visible = rnd(10) != 0;
   }
   return %w;
}
for ($round = 0; $round < 950; $round++)
{
   $root = buildMenu(0);
   for ($size = 0; $size < 3; $size++)
   {
      $root.layout(0, 0, 640 + $size * 160, 480 + $size * 120);
      for ($i = 0; $i < 20; $i++)
      {
         $x = rnd(640);
         if (isObject($hit = $root.findHit($x, rnd(480))))
            $hit.onClick();
      }
   }
   $root.delete();
}
echo($Sum SPC $Misses);
