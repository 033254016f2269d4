// Toolchains and foreign runtimes. Each is unpacked once under `target/cross`, and installs nothing on the system.
import fs from "node:fs";
import path from "node:path";
import { ROOT } from "../support/project.mjs";
import { outputOf, run } from "../support/run.mjs";

export const CROSS = path.join(ROOT, "target", "cross");

/** Debian 12's musl is too old for the musl builds of Node. */
const DEBIAN_RELEASE = "trixie";

/** The folder `name`, which `fill` has completed in this run or an earlier one.
 * @type {(name: string, fill: (folder: string) => void) => string} */
export function cached(name, fill) {
  const folder = path.join(CROSS, "tools", name.replace(/[^\w.-]+/g, "_"));
  const stamp = path.join(folder, ".complete");
  if (!fs.existsSync(stamp)) {
    fs.rmSync(folder, { recursive: true, force: true });
    fs.mkdirSync(folder, { recursive: true });
    fill(folder);
    fs.writeFileSync(stamp, "");
  }
  return folder;
}

/** @type {(folder: string, extension: string, unpack: (file: string) => string[]) => void} */
function unpackAll(folder, extension, unpack) {
  for (const file of fs.readdirSync(folder).filter((name) => name.endsWith(extension))) {
    run(unpack(file), { cwd: folder });
    fs.rmSync(path.join(folder, file));
  }
}

/** @type {(spec: string) => string} */
export function npmPackage(spec) {
  return cached(spec, (folder) => {
    run(["npm", "pack", "--silent", spec], { cwd: folder });
    unpackAll(folder, ".tgz", (file) => ["tar", "-xf", file, "--strip-components=1"]);
  });
}

/** @type {(spec: string, platform: string) => string} */
export function wheel(spec, platform) {
  return cached(`${spec}-${platform}`, (folder) => {
    const flags = ["--quiet", "--no-deps", "--only-binary=:all:", "--platform", platform, "--target", folder];
    run(["python3", "-m", "pip", "install", ...flags, spec]);
  });
}

/** `apt-get` with lists of its own, read from the Debian mirror that the system uses. @type {() => string[]} */
function privateApt() {
  /** @type {(folder: string) => string[]} */
  const aptIn = (folder) => [
    "apt-get",
    "-qq",
    ...[
      `Dir::Etc::sourcelist=${folder}/sources.list`,
      `Dir::Etc::sourceparts=${folder}/none`,
      `Dir::State::lists=${folder}/lists`,
      `Dir::Cache=${folder}`,
    ].flatMap((option) => ["-o", option]),
  ];
  return aptIn(
    cached(`apt-${DEBIAN_RELEASE}`, (folder) => {
      const [mirror] = outputOf(["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]).split("\n");
      if (!mirror) throw new Error("apt knows no Debian mirror: this needs Debian, after `apt-get update`");
      const options = "arch=amd64,arm64 signed-by=/usr/share/keyrings/debian-archive-keyring.gpg";
      fs.writeFileSync(path.join(folder, "sources.list"), `deb [${options}] ${mirror} ${DEBIAN_RELEASE} main\n`);
      for (const name of ["none", "lists/partial"]) fs.mkdirSync(path.join(folder, name), { recursive: true });
      run([...aptIn(folder), "-o", "APT::Architectures=amd64,arm64", "update"]);
    }),
  );
}

/** A root folder that holds these Debian packages. @type {(arch: string, names: string[]) => string} */
export function debianRoot(arch, names) {
  return cached([DEBIAN_RELEASE, arch, ...names].join("-"), (folder) => {
    const packages = names.map((name) => `${name}:${arch}`);
    run([...privateApt(), "-o", "APT::Architectures=amd64,arm64", "download", ...packages], { cwd: folder });
    unpackAll(folder, ".deb", (file) => ["dpkg", "-x", file, "."]);
    if (!fs.existsSync(path.join(folder, "lib"))) fs.symlinkSync("usr/lib", path.join(folder, "lib"));
  });
}
