//! The hash of all that decides how a program behaves. It holds no path, so a clone elsewhere has the same one.

use super::cache::Key;
use super::dependencies::{Dependency, DependencyKind};
use super::job::Job;
use super::language::Language;

pub fn fingerprint(job: &Job, dependencies: &[Dependency]) -> String {
    // No `..`, so that a new setting cannot be forgotten.
    let Language {
        family,
        compile,
        compile_time,
        run,
        flags,
        run_flags,
        standard,
        fallbacks,
        env,
        file_name,
        always_cold,
        out_of_memory,
        out_of_stack,
        thread_died,
        runtime_memory,
        readable,
        folder,
        // These count by the tools and the files that they lead to.
        compiler: _,
        runtime: _,
        include: _,
        search_dirs: _,
        named_paths: _,
        needs_utf8: _,
        // This counts by the limits.
        bonuses: _,
        // These cannot change a result.
        name: _,
        title: _,
        install: _,
        extensions: _,
        shebangs: _,
        precompile: _,
    } = &*job.language;
    let mut settings = format!(
        "{:?}",
        (
            (family, compile, compile_time, flags, standard, fallbacks, file_name, job.flavour),
            (
                run,
                run_flags,
                env,
                readable,
                always_cold,
                out_of_memory,
                out_of_stack,
                thread_died,
                runtime_memory
            ),
        )
    );
    if let Some(folder) = folder {
        settings = settings.replace(format!("{folder:?}").trim_matches('"').trim_end_matches('/'), "");
    }
    let key = Key::new("fingerprint").with(settings).with(&job.sources.content_hash);
    let key = job.tools.iter().fold(key, |key, tool| key.with(&tool.identity));
    let used = dependencies.iter().filter(|file| file.kind != DependencyKind::SearchPath);
    let key = used.fold(key, |key, file| key.with_debug((file.path().file_name(), file.current_hash())));
    key.with(job.context.named_files(&job.language).content).hex()
}
