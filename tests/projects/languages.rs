//! C#, Ruby and Haskell, with their real toolchains.

use crate::support::Folder;
use crate::verdict;

#[track_caller]
fn judges(name: &str, source: &str, faults: [&str; 3]) {
    let [deep, wrong, crash] = faults;
    for (answer, expected) in [(deep, "AC"), (wrong, "WA"), (crash, "RE"), (") (", "CE")] {
        assert_eq!(
            verdict(&Folder::with(&[(name, &source.replace("ANSWER", answer))]), name, &[]),
            expected,
            "{answer}"
        );
    }
}

#[test]
#[ignore = "needs Mono"]
fn csharp() {
    let source = "using System; using System.Numerics;\nclass P { static int Deep(int k) => k == 0 ? 0 : 1 + Deep(k - 1);\n\
                  static void Main() { int n = int.Parse(Console.ReadLine()); Console.WriteLine(ANSWER); } }\n";
    judges("a.cs", source, ["new BigInteger(Deep(200000) / 100000) * n", "n", "(new int[0])[n]"]);
}

#[test]
#[ignore = "needs Ruby"]
fn ruby() {
    let source = "require 'set'\ndef deep(k) = k == 0 ? 0 : 1 + deep(k - 1)\nn = gets.to_i\nputs(ANSWER)\n";
    judges("a.rb", source, ["deep(200000) / 100000 * n", "n", "n / 0"]);
}

#[test]
#[ignore = "needs GHC"]
fn haskell() {
    let source = "import qualified Data.Map as M\nmain = do\n  n <- readLn :: IO Int\n  print (ANSWER)\n";
    judges("a.hs", source, ["M.size (M.fromList [(1, n), (2, n)]) * n", "n", "head [] + n"]);
}
