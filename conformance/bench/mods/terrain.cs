// Makes a height map from layers of value noise and a sine ridge, and counts the land of each kind.
$Pref::Terrain::Octaves = 3;
$Pref::Terrain::SeaLevel = -12;
$Radian = mSin(90) > 0.99 ? 57.29578 : 1.0; // t2d takes degrees
function lattice(%x, %y, %seed)
{
   %n = ((%x + 200) * 157 + (%y + 200) * 311 + %seed * 17) % 2039;
   return (%n * %n + 41) % 2039 % 128 - 64;
}
function blend(%a, %b, %t) { return %a + (%b - %a) * %t; }
function TerrainGen::noise(%this, %x, %y, %cell)
{
   %cx = mFloor(%x / %cell);
   %cy = mFloor(%y / %cell);
   %tx = %x / %cell - %cx;
   %ty = %y / %cell - %cy;
   %top = blend(lattice(%cx, %cy, %this.seed), lattice(%cx + 1, %cy, %this.seed), %tx);
   %bottom = blend(lattice(%cx, %cy + 1, %this.seed), lattice(%cx + 1, %cy + 1, %this.seed), %tx);
   return mFloor(blend(mFloor(%top), mFloor(%bottom), %ty));
}
function TerrainGen::heightAt(%this, %x, %y)
{
   %scale = 1;
   for (%o = 0; %o < $Pref::Terrain::Octaves; %o++)
   {
      %h += %this.noise(%x, %y, 16 * %scale) * %scale;
      %scale *= 0.5;
   }
   %h += mFloor(mSin(%x * 0.3 * $Radian) * 6 + 0.5) - mFloor(mSqrt(%x * %x + %y * %y + 0.5));
   return mClamp(mFloor(%h), -60, 60);
}
function biomeOf(%height, %slope)
{
   if (%height < $Pref::Terrain::SeaLevel)
      return "Water";
   else if (mAbs(%slope) > 8)
      return "Cliff";
   return %height > 25 ? "Snow" : "Grass";
}
for ($world = 0; $world < 140; $world++)
{
   $gen = new ScriptObject() { class = TerrainGen; seed = $world; };
   for ($y = -16; $y < 16; $y++)
      for ($x = -16; $x < 16; $x++)
      {
         $gen.height[$x, $y] = $gen.heightAt($x, $y);
         $Tiles[biomeOf($gen.height[$x, $y], $gen.height[$x, $y] - $gen.height[$x - 1, $y])]++;
      }
   $gen.delete();
}
echo($Tiles["Water"] SPC $Tiles["Cliff"] SPC $Tiles["Snow"] SPC $Tiles["Grass"]);
