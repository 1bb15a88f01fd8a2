// The C# side of the benchmarks in benches/src/suites.
// Usage: Bench SUITE ARGUMENT...
using Zonekeeper.Bench;

var rest = args.Skip(1).ToArray();
switch (args[0])
{
    case "batch":
        await Batch.RunAsync(rest);
        break;
    case "interfaces":
        await Interfaces.RunAsync(rest);
        break;
    case "local":
        new Local(rest[0]).Serve();
        break;
    default:
        throw new ArgumentException($"There is no suite {args[0]}.");
}
