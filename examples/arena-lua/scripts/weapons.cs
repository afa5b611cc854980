// Datablocks hold what all weapons of a kind share. Times are in milliseconds.

datablock SimDataBlock(Sword)
{
   verb = "slashes";
   damage = 14;
   reach = 2;
   delay = 200;
};

// An axe is a sword, but for these fields.
datablock SimDataBlock(Axe : Sword)
{
   verb = "cleaves";
   damage = 24;
   delay = 330;
};

datablock SimDataBlock(Bow)
{
   verb = "shoots";
   damage = 9;
   reach = 12;
   delay = 270;
};
