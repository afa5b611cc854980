// Builds the large things that probes work on. The test sets $n, the size of a collection, and $bytes, the length of
// a text.

function buildWorld()
{
   $last = $n - 1;
   new SimSet(BigSet);
   new SimGroup(BigGroup);
   %group = RootGroup;
   for (%i = 0; %i < $n; %i++)
   {
      %member = new ScriptObject(m @ %i) { internalName = twin; };
      BigGroup.add(%member);
      BigSet.add(%member);
      %group = new SimGroup() { parentGroup = %group; };
      $global[%i] = %i;
      %locals = %locals @ "%v" @ %i @ "x, ";
      schedule(100000 + %i, 0, never);
      registerMessageListener(e, new ScriptMsgListener());
      linkNamespaces(Space @ %i + 1, Space @ %i);
      addTaggedString(%i);
   }
   %group.setName(Deepest);
   eval("function manyLocals(" @ %locals @ "%last) {}");
   linkNamespaces(Leaf, Space @ $n);
   BigSet.remove(m2);
   // The first computed name allocates a cache of a fixed size, which nothing pays for.
   for (%i = 0; %i < 1000; %i++)
      $computed[same(x)] = 1;

   // These cost much more for each item, so there are fewer of them.
   %file = new FileObject();
   for (%i = 0; %i < $n / 20; %i++)
   {
      eval("package P" @ %i @ " { function overridden(%a) {} function f" @ %i @ "x() {} };");
      activatePackage(P @ %i);
      addPathExpando(x @ %i, dir);
      %file.openForWrite("dir/f" @ %i @ ".txt");
   }
   %file.openForWrite("dir/big.txt");
   %file.writeLine(strrepeat("a", $bytes));
   %file.close();
   %file.delete();
}

function isWorldIntact()
{
   return $global[$last] == $last && $last > 0 && isObject(Deepest) && isObject(m1) && BigSet.getCount() > $n / 2;
}

function Space0::inherited(%a) {}

function same(%a)
{
   return %a;
}

// Returns a new object of a class, with as much in it as its methods allow.
function buildTarget(%class)
{
   // `loadObject` may have left copies of an earlier target.
   while (isObject(Target))
      Target.delete();
   // The other fixtures define `makeCLASS()` for the classes that need more than this function does.
   if (isFunction("make" @ %class))
      return call("make" @ %class);
   %this = new (%class)(Target);
   %isGroup = %this.isMemberOfClass(SimGroup);
   %isSet = %this.isMemberOfClass(SimSet);
   if (%class $= EventManager)
      %this.registerEvent(e);
   if (%class $= FileObject)
      %this.openForRead("dir/big.txt");
   if (%class $= StreamObject || %class $= FileStreamObject)
      FileStreamObject::open(%this, "dir/big.txt", ReadWrite);
   if (%class $= SimXMLDocument)
      %this.pushNewElement(e);
   if (%class $= ModuleManager)
      %this.scanModules(modules);

   for (%i = 0; %i < $n; %i++)
   {
      switch$ (%class)
      {
         case ArrayObject or Array: %this.add(k @ %i, $n - %i);
         case EventManager: %this.subscribe(m @ %i, e); %this.registerEvent(e @ %i);
         case GuiPopUpMenuCtrl or GuiPopUpMenuCtrlEx: %this.add(k @ %i, %i);
         case GuiTextListCtrl: %this.addRow(%i, k @ %i);
         case GuiListBoxCtrl or GuiDropDownCtrl: %this.addItem(k @ %i);
         case MessageVector: %this.pushBackLine(k @ %i, %i);
         case SimResponseCurve: %this.addPoint(%i, %i);
         case SimXMLDocument: %this.setAttribute(k @ %i, %i); %this.pushNewElement(k @ %i); %this.popElement();
         case Settings: %this.setValue(k @ %i, %i);
         case BehaviorTemplate: %this.addBehaviorField(k @ %i, "", int, %i);
         case GuiControl or GuiCanvas: %this.add(new GuiControl());
         case GuiStackControl: %this.freeze(%i < $last); %this.add(new GuiControl());
         case GuiTabBookCtrl: if (%i < $n / 20) %this.addPage(k @ %i);
         case SimObject: %this.sparse[%i * 37] = 1; %this.plain[%i, x] = 1; %this.addListener(m @ %i);
         default:
            if (%isSet)
               %this.add(%isGroup ? new SimObject() : m @ %i);
      }
   }
   return %this;
}

// Makes the long arguments anew for each probe, so that whatever keeps one of them shows as a leak.
function makeTexts(%unique)
{
   $word = strrepeat("a", $bytes) @ %unique @ "z";
   $words = strrepeat("1 a\tB\n<", $bytes / 7) @ %unique;
   $digits = strrepeat("1", $bytes) @ %unique;
   $pattern = "*" @ strrepeat("a", $bytes / 2) @ "b*";
   $path = strrepeat("m1/", $bytes / 3) @ %unique;
}

// A long number is parsed only once, so making its text pays for that. Probes that are counted in instructions share one
// such number, because parsing takes longer than most of them do.
function useParsedDigits()
{
   if ($parsedDigits $= "")
      mAbs($parsedDigits = $digits);
   $digits = $parsedDigits;
}

function dropTexts()
{
   $word = $words = $digits = $pattern = $path = "";
   trace(false);
}
