datablock ItemData(Treasure) { shapeFile = "./coin.dts"; mass = 2.5; };
datablock ItemData(HeavyTreasure : Treasure) { mass = 9; };
