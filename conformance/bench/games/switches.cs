// A state machine on switch$.
function next(%state, %turn)
{
   switch$ (%state)
   {
      case "idle": return %turn % 3 ? "patrol" : "sleep";
      case "sleep": return "idle";
      case "patrol": return %turn % 5 ? "search" : "idle";
      case "search" or "listen": return %turn % 2 ? "chase" : "listen";
      case "chase": return "attack";
      case "attack": return %turn % 7 ? "reload" : "flee";
      case "reload": return %turn % 4 ? "chase" : "patrol";
      default: return "idle";
   }
}

function main()
{
   %state = "idle";
   %attacks = 0;
   for (%round = 0; %round < 5; %round++)
      for (%turn = 0; %turn < 500000; %turn++)
      {
         %state = next(%state, %turn);
         if (%state $= "attack")
            %attacks++;
      }
   echo(%attacks SPC %state);
}
main();
