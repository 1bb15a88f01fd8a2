using System.Reflection;
using UnityEngine;
using Zonekeeper.Components;

namespace Zonekeeper.Tests;

/// <summary>Drives components as the engine does.</summary>
internal static class Unity
{
    private const BindingFlags Private = BindingFlags.Instance | BindingFlags.NonPublic;

    /// <summary>Sends one component a message, a quarter of a second after the last.</summary>
    public static bool Send(MonoBehaviour component, string message)
    {
        Time.unscaledTime += Time.deltaTime = 0.25f;
        component.GetType().GetMethod(message, Private)!.Invoke(component, null);
        return true;
    }

    /// <summary>Sends a message to every component of every active object that has a method for it.</summary>
    public static void Broadcast(string message)
    {
        var components = GameObject.All.Where(owner => owner != null && owner.activeSelf).SelectMany(owner => owner.Components).ToArray();
        foreach (var component in components.OrderBy(it => it.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0))
            component.GetType().GetMethod(message, Private)?.Invoke(component, null);
    }

    public static bool Frame()
    {
        Time.frameCount++;
        Time.unscaledTime += Time.deltaTime = 0.25f;
        Broadcast("Update");
        Broadcast("LateUpdate");
        return true;
    }

    /// <summary>Sets a serialized field, as the inspector would.</summary>
    public static T With<T>(this T component, string field, object value) where T : MonoBehaviour
    {
        typeof(T).GetField(field, Private)!.SetValue(component, value);
        return component;
    }

    /// <summary>Starts a new Play, with an empty scene.</summary>
    public static void Play()
    {
        GameObject.All.Clear();
        Debug.Warnings.Clear();
        Debug.Messages.Clear();
        typeof(ZonekeeperConnection).GetMethods(BindingFlags.Static | BindingFlags.NonPublic)
            .Single(method => method.IsDefined(typeof(RuntimeInitializeOnLoadMethodAttribute))).Invoke(null, null);
    }
}
