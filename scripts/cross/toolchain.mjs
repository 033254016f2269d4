// What it takes to build any target on Linux: zig as the linker, and Rust's standard library, as source if need be.
import fs from "node:fs";
import path from "node:path";
import { outputOf, run } from "../support/run.mjs";
import { cached } from "./downloads.mjs";

const ZIG_PACKAGES = ["ziglang==0.15.2", "cargo-zigbuild==0.24.1"];

/** The folder that holds `cargo-zigbuild`, and a `python` that has `ziglang`. @type {() => string} */
export function zigTools() {
  const venv = cached(ZIG_PACKAGES.join("-"), (folder) => {
    run(["python3", "-m", "venv", folder]);
    run([path.join(folder, "bin/pip"), "install", "--quiet", ...ZIG_PACKAGES]);
  });
  return path.join(venv, "bin");
}

/** A copy of the installed toolchain with `rust-src` added, which leaves the original as it is. @type {() => string} */
function rustWithSource() {
  const [, version] = outputOf(["rustc", "--version"]).split(" ");
  return cached(`rust-${version}`, (folder) => {
    const sysroot = outputOf(["rustc", "--print", "sysroot"]);
    const source = path.join(folder, "conda");
    run(["micromamba", "create", "-qy", "-p", source, "-c", "conda-forge", "--no-deps", `rust-src=${version}`]);
    run(["cp", "-a", path.join(sysroot, "bin"), path.join(sysroot, "lib"), folder]);
    run(["cp", "-a", path.join(source, "lib/rustlib/src"), path.join(folder, "lib/rustlib")]);
    fs.rmSync(source, { recursive: true });
  });
}

/** napi's build script demands a libnode for MinGW. None is linked: the addon finds N-API in the process that loads it.
 * @type {() => string} */
function emptyLibnode() {
  return cached("libnode", (folder) => {
    fs.writeFileSync(path.join(folder, "libnode.dll"), "");
    fs.writeFileSync(path.join(folder, "libnode.a"), "!<arch>\n");
  });
}

/** The flags and the environment with which `cargo-zigbuild` builds for `triple`.
 * @type {(triple: string) => { flags: string[], env: Record<string, string> }} */
export function toolchainFor(triple) {
  const env = { PATH: `${zigTools()}:${process.env.PATH}`, LIBNODE_PATH: emptyLibnode() };
  if (fs.existsSync(outputOf(["rustc", "--print", "target-libdir", "--target", triple]))) return { flags: [], env };
  const rust = rustWithSource();
  return {
    flags: ["-Zbuild-std=std,panic_unwind"],
    env: {
      ...env,
      PATH: `${rust}/bin:${env.PATH}`,
      // For rust-objcopy, which strips the macOS binaries.
      LD_LIBRARY_PATH: `${rust}/lib`,
      // `-Zbuild-std` is not stable yet.
      RUSTC_BOOTSTRAP: "1",
    },
  };
}
