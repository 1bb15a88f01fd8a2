#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Zonekeeper.Components
{
    /// <summary>A component that puts objects somewhere in a zone. A change to where counts once it is enabled again.</summary>
    public abstract class ZoneUser : MonoBehaviour
    {
        [SerializeField, Tooltip("The zone's id.")]
        private string zone = "zone";

        [SerializeField, Tooltip("Empty for the shared client's world.")]
        private string world = "";

        [SerializeField, Min(0), Tooltip("How far an object keeps from the boundary: its radius.")]
        private float margin = 0.25f;

        [SerializeField, Tooltip("Stay in these zones too, such as the walkable ground.")]
        private string[] within = Array.Empty<string>();

        [SerializeField, Tooltip("Stay out of other zones with these tags.")]
        private string[] excludeTags = Array.Empty<string>();

        private protected ZoneUser() { }

        /// <summary>The zone's id.</summary>
        public string Zone
        {
            get => zone;
            set => zone = value;
        }

        /// <summary>The tags of the zones that it stays out of.</summary>
        public IReadOnlyList<string> ExcludeTags
        {
            get => excludeTags;
            set => excludeTags = value.ToArray();
        }

        private protected ZonekeeperClient Client => ZonekeeperConnection.In(world);

        /// <summary>Completes some options with the allowed area, and the precision of Unity's vectors.</summary>
        private protected T InArea<T>(T options) where T : AreaOptions
        {
            (options.Margin, options.Within, options.ExcludeTags, options.Precision) = (margin, within, excludeTags, Precision.F32);
            return options;
        }
    }
}
