#nullable enable
using System.Collections.Generic;

namespace Zonekeeper
{
    /// <summary>How a level file is imported.</summary>
    public sealed class ImportOptions
    {
        /// <summary>Names the file. Importing it again deletes the zones that it no longer has.</summary>
        public string? Source { get; set; }

        /// <summary>Such as <c>tiled</c> or <c>geojson</c>; by default, told from the content.</summary>
        public string? Format { get; set; }

        /// <summary>Added to every zone.</summary>
        public IReadOnlyList<string>? Tags { get; set; }

        /// <summary>Starts every id.</summary>
        public string? Prefix { get; set; }

        /// <summary>The plane of every zone.</summary>
        public ZonePlane? Plane { get; set; }

        /// <summary>Answers without storing.</summary>
        public bool DryRun { get; set; }

        /// <summary>A dry run's <see cref="ImportResult.Plan"/>. The import then does exactly that, or fails.</summary>
        public string? Plan { get; set; }

        internal Fields ToFields() => new()
        {
            ["source"] = Source,
            ["format"] = Format,
            ["tag"] = Tags,
            ["prefix"] = Prefix,
            ["plane"] = Plane,
            ["dry_run"] = DryRun,
            ["plan"] = Plan,
        };
    }

    /// <summary>What an import did.</summary>
    public sealed class ImportResult
    {
        internal ImportResult(Json json)
        {
            Zones = ZoneSummary.ReadAll(json);
            Deleted = json.Texts("deleted");
            Skipped = json.List("skipped", skipped => (skipped["name"].Text, skipped["reason"].Text));
            Changes = json.List("changes", zone => (zone["world"].Text, zone["id"].Text, zone["change"].Text));
            Plan = json.Find("plan")?.Text;
        }

        /// <summary>The file's zones.</summary>
        public IReadOnlyList<ZoneSummary> Zones { get; }

        /// <summary>The ids of the zones that the file no longer has.</summary>
        public IReadOnlyList<string> Deleted { get; }

        /// <summary>The file's objects that made no zone.</summary>
        public IReadOnlyList<(string Name, string Reason)> Skipped { get; }

        /// <summary>Each zone that is <c>created</c>, <c>changed</c> or <c>deleted</c>.</summary>
        public IReadOnlyList<(string World, string Id, string Change)> Changes { get; }

        /// <summary>After a dry run, what to set <see cref="ImportOptions.Plan"/> to.</summary>
        public string? Plan { get; }
    }
}
