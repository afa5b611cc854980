// An auction house: buy and sell orders for each good wait in sorted arrays until their prices meet.
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
$Market::Goods = "Copper Ore\tHealing Potion\tDragon Scale\tLinen Cloth";
function Book::insert(%this, %side, %order)
{
   %sign = %side $= "buy" ? 1.0 : -1.0;
   for (%i = %this.count[%side] + 0; %i > 0 && %this.order[%side, %i - 1].price * %sign >= %order.price * %sign; %i--)
      %this.order[%side, %i] = %this.order[%side, %i - 1];
   %this.order[%side, %i] = %order;
   if (%this.count[%side]++ > 20)
   {
      %this.order[%side, 0].delete();
      for (%i = 1; %i < %this.count[%side]; %i++)
         %this.order[%side, %i - 1] = %this.order[%side, %i];
      %this.count[%side]--;
   }
}
function Book::best(%this, %side) { return %this.count[%side] ? %this.order[%side, %this.count[%side] - 1] : 0; }
function Book::fill(%this, %side, %amount)
{
   %order = %this.best(%side);
   %order.amount -= %amount;
   if (%order.amount <= 0)
   {
      %order.delete();
      %this.count[%side]--;
   }
}
function placeOrder(%trader, %good, %side, %price, %amount, %note)
{
   %book = $Market::Book[%good];
   if (!isObject(%book))
      %book = $Market::Book[%good] = new ScriptObject() { class = Book; };
   %book.insert(%side, new ScriptObject() { trader = %trader; price = %price; amount = %amount; note = %note; });
   while (isObject(%buy = %book.best("buy")) && isObject(%sell = %book.best("sell")) && %buy.price >= %sell.price)
   {
      %amount = getMin(%buy.amount, %sell.amount);
      %buy.trader.stock[%good] += %amount;
      %sell.trader.stock[%good] -= %amount;
      $Turnover = ($Turnover + %amount * %sell.price * 4) % 99991;
      %book.fill("buy", %amount);
      %book.fill("sell", %amount);
   }
}
for ($i = 0; $i < 10; $i++)
   $Trader[$i] = new ScriptObject();
for ($i = 0; $i < 240000; $i++)
{
   $good = getField($Market::Goods, rnd(4));
   $side = rnd(2) ? "buy" : "sell";
   $price = 10 + rnd(24) / 4;
   placeOrder($Trader[$i % 10], $good, $side, $price, 1 + rnd(9));
}
echo($Turnover SPC $Trader[4].stock["Dragon Scale"]);
