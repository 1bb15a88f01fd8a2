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

        internal Fields ToFields() => new()
        {
            ["source"] = Source,
            ["format"] = Format,
            ["tag"] = Tags,
            ["prefix"] = Prefix,
            ["plane"] = Plane,
            ["dry_run"] = DryRun,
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
        }

        /// <summary>The file's zones.</summary>
        public IReadOnlyList<ZoneSummary> Zones { get; }

        /// <summary>The ids of the zones that the file no longer has.</summary>
        public IReadOnlyList<string> Deleted { get; }

        /// <summary>The file's objects that made no zone.</summary>
        public IReadOnlyList<(string Name, string Reason)> Skipped { get; }
    }
}
