// A mod changes the rules without touching their files: its package wraps their functions.

package SuddenDeath
{
   function Fighter::rollDamage(%this)
   {
      return Parent::rollDamage(%this) * 2;
   }
};

function Match::startSuddenDeath(%this)
{
   %this.say("Sudden death: all damage is doubled.");
   activatePackage(SuddenDeath);
}
