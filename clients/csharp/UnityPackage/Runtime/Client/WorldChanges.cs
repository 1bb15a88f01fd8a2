#nullable enable
using System.Collections.Generic;

namespace Zonekeeper
{
    /// <summary>What has changed in a world since a cursor.</summary>
    public sealed class WorldChanges
    {
        internal WorldChanges(Json json)
        {
            Cursor = json["cursor"].Text;
            Revision = json["revision"].Integer;
            IsReset = json["reset"].Flag;
            Put = json.List("put", definition => (definition["id"].Text, definition.Raw));
            Deleted = json.Texts("deleted");
        }

        /// <summary>Where the next call starts. It is good on any replica.</summary>
        public string Cursor { get; }

        /// <summary>The store's revision, as of which this is.</summary>
        public long Revision { get; }

        /// <summary>If true, <see cref="Put"/> is the whole world: drop every zone that it does not have.</summary>
        public bool IsReset { get; }

        /// <summary>The zones that are new or changed.</summary>
        public IReadOnlyList<(string Id, string DefinitionJson)> Put { get; }

        /// <summary>The ids of the zones that are gone.</summary>
        public IReadOnlyList<string> Deleted { get; }
    }
}
