#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEngine;

namespace Zonekeeper.Components
{
    /// <summary>A component that keeps a zone equal to something in the scene. It runs before those that use the zone.</summary>
    public abstract class PublishedZone : MonoBehaviour
    {
        [SerializeField, Tooltip("The zone's id: letters, digits and _ - . : Empty to make it from the object's name.")]
        private string zone = "";

        [SerializeField, Tooltip("Empty for the shared client's world.")]
        private string world = "";

        [SerializeField]
        private string[] tags = Array.Empty<string>();

        [SerializeField, Min(0), Tooltip("Seconds between looks for a change.")]
        private float checkInterval;

        [SerializeField, Tooltip("Delete the zone when this object is disabled or its scene is unloaded. Quitting deletes nothing.")]
        private bool deleteOnDisable = true;

        private ZoneClaims? claims;
        private float nextCheck;

        private protected PublishedZone(float checkInterval) => this.checkInterval = checkInterval;

        /// <summary>The zone's tags.</summary>
        public IReadOnlyList<string> Tags
        {
            get => tags;
            set => tags = value.ToArray();
        }

        private protected virtual ZonePlane? Plane => null;

        /// <summary>In world coordinates. Null while there is nothing new to publish.</summary>
        /// <param name="isDue">Whether it is time to look for a change.</param>
        private protected abstract ZoneShape? WorldShape(bool isDue);

        /// <summary>It has been disabled, or the game is quitting.</summary>
        private protected virtual void Stopped() { }

        private protected void Update()
        {
            if (zone.Length == 0) zone = Regex.Replace(name, @"[^\p{L}\p{N}_.:-]+", "-").Trim('-');
            claims ??= ZoneClaims.Claim(this, world, zone);
            if (!ReferenceEquals(claims.Owner, this) || claims.Publisher() is not ZonePublisher publisher)
            {
                nextCheck = 0;
                return;
            }
            var isDue = Time.unscaledTime >= nextCheck;
            if (WorldShape(isDue) is ZoneShape shape)
            {
                if (isDue) nextCheck = Time.unscaledTime + checkInterval;
                publisher.Publish(new ZoneDefinition { Name = name, Tags = tags, Plane = Plane, Shape = shape });
            }
            publisher.Update();
        }

        // Unity sends this before it disables everything. The level is still there for the other game servers that run it.
        private protected void OnApplicationQuit() => Release(delete: false);

        private protected void OnDisable() => Release(deleteOnDisable);

        private async void Release(bool delete)
        {
            var released = claims;
            (claims, nextCheck) = (null, 0);
            Stopped();
            try
            {
                if (released != null) await released.ReleaseAsync(this, delete).ConfigureAwait(true);
            }
            catch (ZonekeeperException error)
            {
                Warn(error);
            }
            catch (ObjectDisposedException)
            {
                // The next scene has chosen another source, and these zones are gone already.
            }
        }

        internal void Warn(Exception error) => Debug.LogWarning($"Zone {zone}: {error.Message}", this);
    }
}
