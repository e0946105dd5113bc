//! Definitions as spreadsheets, and back.

use cardwave_battle::DefinitionKind;
use cardwave_workbench::editing::Workspace;
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::sheets::{KINDS, SheetPlan, export};

use crate::in_repository;

fn starter() -> Workspace {
    Workspace::new(ProjectFiles::starter(native()))
}

fn plan(workspace: &Workspace, csv: &str) -> Result<SheetPlan, String> {
    let folder = tempfile::tempdir().expect("a folder");
    let path = folder.path().join("sheet.csv");
    std::fs::write(&path, csv).expect("a file");
    SheetPlan::read(workspace, &path, None).map_err(|error| error.to_string())
}

/// Its changes, or else its faults.
fn outcome(csv: &str) -> String {
    plan(&starter(), csv).map_or_else(
        |faults| faults,
        |it| Vec::from_iter(it.changes.iter().map(ToString::to_string)).join("; "),
    )
}

#[test]
fn an_untouched_sheet_changes_nothing_even_with_texts_like_formulas() {
    let folder = tempfile::tempdir().unwrap();
    for sample in ["starter", "duel"] {
        let mut workspace = Workspace::new(
            ProjectFiles::open(native(), &in_repository(&format!("graphs/{sample}"))).unwrap(),
        );
        let odd = "id,name,text\n007,'=1+1,\"@a, \"\"b\"\"\nc\"\nsum,''x,=SUM(A1)\n";
        plan(&workspace, odd).unwrap().apply(&mut workspace);
        let added =
            workspace.find(DefinitionKind::Card, "007").and_then(|id| workspace.definition(id)).unwrap();
        assert_eq!((added.name(), added.text()), ("=1+1", "@a, \"b\"\nc"));
        for ((kind, _), name) in
            KINDS.into_iter().flat_map(|kind| [(kind, "sheet.csv"), (kind, "sheet.xlsx")])
        {
            let path = folder.path().join(name);
            export(&workspace, kind, &path).unwrap();
            let plan = SheetPlan::read(&workspace, &path, None).unwrap();
            assert!(plan.changes.is_empty() && plan.unread.is_empty(), "{kind}: {plan:?}");
        }
        export(&workspace, DefinitionKind::Card, &folder.path().join("sheet.csv")).unwrap();
        assert!(std::fs::read_to_string(folder.path().join("sheet.csv")).unwrap().contains("\n'007,'=1+1,"));
    }
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved() {
    for csv in [
        "id,name,cost,damage\nstrike,Strike,2,7\n",
        "\u{feff}Balance pass;;;\r\n\r\nDamage;COST;Id;Name\r\n;;;\r\n7,0;2,00;strike;Strike\r\n",
        "sep=\t\n Cost \tID\tdamage\n2.0\tStrike\t 7\n",
    ] {
        let changes = outcome(csv);
        assert!(
            changes.starts_with("Strike: ")
                && changes.contains("cost 1 → 2")
                && changes.contains("damage 6 → 7"),
            "{changes}"
        );
    }
    assert_eq!(outcome("id,hp\nbrute,50\n").split(" → ").last(), Some("50"));
    assert_eq!(outcome("id,name,cost,number: heat\n,Fire Ball,X,3\n"), "Fire Ball: a new card");
    assert_eq!(outcome("id\njab\n"), "jab: a new card");
    assert_eq!(outcome("id,name\nshield,Shield\nward,Ward\n"), "Shield: a new card; Ward: a new card");
    assert!(outcome("id,tags\nstrike,\"Attack, Exhaust\"").ends_with("\"attack, exhaust\""));
}

#[test]
fn what_is_ambiguous_names_its_cell() {
    for (csv, fault) in [
        ("Title\n\nid;cost\n\nstrike;1,5", "cell B5 is \"1,5\", and not a whole number"),
        ("id;damage\nstrike;1.000", "cell B2 is \"1.000\", whose '.' may mark thousands"),
        ("id,cost\nstrike,2\nSTRIKE,3", "cell A3 names \"STRIKE\", as A2 does"),
        ("id,cost,Cost\nstrike,2,3", "cell C1 is a second column"),
        ("id,cost\nstrike,", "cell B2 is empty"),
        ("id,cost\nstrike,1,5", "cell C2 has no heading"),
        ("id,cost\nstrike,-1", "cell B2 would be an error"),
        ("id,text\nstrike,Deal {dmg}.", "cell B2 would be an error"),
        ("id,text\nstrike,\"Deal\ndefend,Gain", "cell B2 begins with a quote that is never closed"),
        ("id,text,cost\nstrike,\"Deal,1\ndefend,\"Gain\",3\nram,x,2", "cell B2 begins with a quote"),
        ("id,cost\nstrike,2\nTotal,2", "cell A3 begins what looks like a row of totals"),
        ("id,cost,text\nstrike,2", "cell C2 is missing"),
        ("id,name\nstrike,#REF!", "cell B2 holds a date or a formula's error"),
        ("id,hp\nbrute,999", "cell B2 would be an error"),
        ("id,rarity\nstrike,epic", "cell B2 is \"epic\", and not one of common, rare"),
        ("id,name\n,Strike", "cell A2 is empty"),
        ("name,cost\nStrike,1", "it has no header with a column \"id\""),
    ] {
        assert!(outcome(csv).starts_with(fault), "{csv}: {}", outcome(csv));
    }
}

#[test]
fn an_import_is_one_undo() {
    let mut workspace = starter();
    let plan = plan(&workspace, "id,cost,notes\nstrike,2,dear\ndefend,0,\nnew_one,1,\n").unwrap();
    assert_eq!((plan.changes.len(), &*plan.unread[0].cell), (3, "C1"));
    plan.apply(&mut workspace);
    assert!(workspace.find(DefinitionKind::Card, "new_one").is_some());
    workspace.undo();
    assert!(!workspace.has_unsaved());
}
