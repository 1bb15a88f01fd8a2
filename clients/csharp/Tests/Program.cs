// Runs every public method of every ...Tests class against the real server, under each culture.
// The Local...Tests need the native library, and are the only ones that run if "local" is given.
// Usage: Tests PATH_TO_ZONEKEEPER [local|remote [PART_OF_A_TEST_NAME]]
using System.Globalization;
using System.Reflection;
using Zonekeeper.Tests;

Server.Binary = args[0];
var tests = typeof(Scenario).Assembly.GetTypes()
    .Where(type => type.IsSubclassOf(typeof(Scenario)))
    .Where(type => type.Name.StartsWith("Local", StringComparison.Ordinal) == (args.ElementAtOrDefault(1) == "local"))
    .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly))
    .Where(test => test.Name.Contains(args.ElementAtOrDefault(2) ?? "", StringComparison.Ordinal))
    .ToArray();
var (passed, failed) = (0, 0);

// Mono's Swedish has a plain hyphen.
var swedish = Type.GetType("Mono.Runtime") == null ? "\u22121,5" : "-1,5";

// Each culture comes with how it writes -1.5, which proves that the machine really has it.
foreach (var (culture, spelling) in new[] { ("", "-1.5"), ("ru-RU", "-1,5"), ("sv-SE", swedish) })
{
    CultureInfo.CurrentCulture = CultureInfo.DefaultThreadCurrentCulture = new CultureInfo(culture);
    Check.Equal(spelling, (-1.5).ToString(CultureInfo.CurrentCulture));
    using var server = await Server.StartAsync();
    foreach (var test in tests)
    {
        using var scenario = (Scenario)Activator.CreateInstance(test.DeclaringType!)!;
        try
        {
            scenario.Begin(server, world: test.Name);
            await ((Task)test.Invoke(scenario, null)!).WaitAsync(Check.Patience * 2);
            passed++;
        }
        catch (Exception error)
        {
            Console.WriteLine($"FAILED {test.Name} under \"{culture}\": {error}");
            failed++;
        }
    }
}

Console.WriteLine($"{passed} passed, {failed} failed");
return failed == 0 && passed > 0 ? 0 : 1;
