// Players gather materials and craft items from recipes, making the missing parts first.
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
new ScriptObject(BaseItem) { maxStack = 60; value = 1; };
new ScriptObject(WoodItem : BaseItem) { value = 2; };
new ScriptObject(IronOreItem : BaseItem) { value = 3; };
new ScriptObject(CoalItem : BaseItem) { maxStack = 40; };
new ScriptObject(PlankItem : BaseItem) { recipe = "Wood 1"; yield = 2; };
new ScriptObject(IronBarItem : BaseItem) { recipe = "IronOre 2\tCoal 1"; yield = 1; value = 9; };
new ScriptObject(NailsItem : BaseItem) { recipe = "IronBar 1"; yield = 6; };
new ScriptObject(PickaxeItem : BaseItem) { recipe = "Plank 2\tIronBar 2"; yield = 1; value = 30; };
new ScriptObject(StorageChestItem : BaseItem) { recipe = "Plank 6\tNails 8\tIronBar 1"; yield = 1; value = 55; };
function Crafter::incInventory(%this, %item, %amount, %silent)
{
   %data = %item @ "Item";
   %this.inv[%item] = mClamp(%this.inv[%item] + %amount, 0, %data.maxStack);
   if (!%silent)
      %this.lastMessage = "You got" SPC %amount SPC %item @ (%amount == 1 ? "." : "s.");
}
function Crafter::craft(%this, %item)
{
   %data = nameToID(%item @ "Item");
   if (%data.recipe $= "")
      return false;
   for (%i = 0; %i < getFieldCount(%data.recipe); %i++)
   {
      %part = firstWord(getField(%data.recipe, %i));
      %need = restWords(getField(%data.recipe, %i));
      while (%this.inv[%part] < %need)
         if (!%this.craft(%part))
            return false;
   }
   for (%i = 0; %i < getFieldCount(%data.recipe); %i++)
   {
      %entry = getField(%data.recipe, %i);
      %this.incInventory(getWord(%entry, 0), -getWord(%entry, 1), true);
   }
   %this.incInventory(%item, %data.yield);
   return true;
}
function main()
{
   for (%i = 0; %i < 8; %i++)
      %player[%i] = new ScriptObject() { class = Crafter; };
   for (%turn = 0; %turn < 140000; %turn++)
   {
      %p = %player[%turn % 8];
      %p.incInventory(getWord("Wood IronOre Coal", rnd(3)), 1 + %turn % 5);
      %want = getWord("Pickaxe StorageChest Nails", rnd(3));
      if (%p.craft(%want))
      {
         %gold = (%gold + (%want @ "Item").value * %p.inv[%want]) % 99991;
         %p.inv[%want] = 0;
      }
      %chars = (%chars + strlen(%p.lastMessage)) % 99991;
   }
   echo(%gold SPC %chars);
}
main();
