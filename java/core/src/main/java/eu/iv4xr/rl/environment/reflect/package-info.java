/** Internal: the reflection that the library's own packages share. It may change in any release. */
package eu.iv4xr.rl.environment.reflect;
