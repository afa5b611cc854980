// A blackjack table: the deck and the hands are lists of words such as "QH" and "10S".
function rnd(%n) { $Seed = ($Seed * 171 + 7) % 30269; return $Seed % %n; }
function CardDealer::shuffle(%this)
{
   foreach$ (%suit in "C D H S")
      foreach$ (%rank in "A 2 3 4 5 6 7 8 9 10 J Q K")
         %deck = %deck SPC %rank @ %suit;
   %deck = ltrim(%deck);
   for (%i = 51; %i > 0; %i--)
   {
      %j = rnd(%i + 1);
      %card = getWord(%deck, %i);
      %deck = setWord(setWord(%deck, %i, getWord(%deck, %j)), %j, %card);
   }
   %this.deck = %deck;
}
function CardDealer::deal(%this, %to)
{
   if (%this.deck $= "")
      %this.shuffle();
   %to.hand = trim(%to.hand SPC firstWord(%this.deck));
   %this.deck = restWords(%this.deck);
}
function handValue(%hand)
{
   for (%i = 0; %i < getWordCount(%hand); %i++)
   {
      %card = getWord(%hand, %i);
      %rank = getSubStr(%card, 0, strlen(%card) - 1);
      switch$ (%rank)
      {
         case "A": %total += 11; %aces++;
         case "J" or "Q" or "K": %total += 10;
         default: %total += %rank;
      }
   }
   for (%k = 0; %k < %aces && %total > 21; %k++)
      %total -= 10;
   return %total;
}
function CardDealer::play(%this, %who)
{
   %who.hand = "";
   while (handValue(%who.hand) < %who.standsOn)
      %this.deal(%who);
   return handValue(%who.hand);
}
new ScriptObject(Dealer) { class = CardDealer; standsOn = 17; };
new SimSet(Seats);
for ($i = 0; $i < 4; $i++)
   Seats.add(new ScriptObject() { standsOn = 14 + $i; });
for ($round = 0; $round < 14000; $round++)
{
   $house = Dealer.play(Dealer);
   foreach ($seat in Seats)
   {
      $value = Dealer.play($seat);
      if ($value > 21 || ($house <= 21 && $value < $house))
         $seat.chips -= 2;
      else if ($value != $house)
         $seat.chips += $value == 21 && getWordCount($seat.hand) == 2 ? 3 : 2;
   }
}
echo(Seats.getObject(0).chips SPC Seats.getObject(3).chips);
