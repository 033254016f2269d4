fn main() {
    // `napi build` sets these when it needs the macros to write `index.d.ts` again.
    println!("cargo::rerun-if-env-changed=NAPI_TYPE_DEF_TMP_FOLDER");
    println!("cargo::rerun-if-env-changed=NAPI_FORCE_BUILD_INVOKE_SCOPE");
}
