using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Zonekeeper.Components")]
