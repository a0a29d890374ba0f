# Jenkins, which is self-hosted. https://www.jenkins.io/doc/book/using/remote-access-api/
version: 1
name: jenkins
openTls: false
namedBy: { paths: [/**/api/json, /**/wfapi/**] }
fieldParams: [tree]

shapes:
  pictures: ["**": [icon, iconUrl, iconClassName]]
  # `_class` stays where it says what kind of job, node, property or cause something is.
  classes: ["**": [actions._class, parameters._class, parameterDefinitions._class, defaultParameterValue._class,
    builds._class, "*Build._class", changeSet*._class, changeSet*.items._class, monitorData.*._class,
    executor._class]]
  # `buildsByBranchName` is the git plug-in's record of every branch that it ever built. In a change, `id` repeats
  # `commitId`, and `date` repeats `timestamp`.
  source-control: ["**": [buildsByBranchName, lastBuiltRevision.branch.SHA1, absoluteUrl, culprits.property,
    changeSet*.items: [id, date]]]
  # A job's parameters are also under `property`.
  chaff: ["**": [actions.parameterDefinitions, defaultParameterValue.name, loadStatistics, overallLoad, unlabeledLoad,
    actions.executorUtilization, stages._links, stageFlowNodes._links: [self, console], plugins: [backupVersion,
    bundled, downgradable, supportsDynamicLoad]]]
  # `displayPath` is the end of `relativePath`. A queued item's `params` is its parameters as text.
  twins: ["**": [artifacts: displayPath, queueItem.params], items.params]
  # Blue Ocean gives each object a dozen links, and its class to each link. `self` names the object.
  blue-ocean: ["**": [_links: [self._class, actions, activities, artifacts, branches, nodes, runs, steps, tests,
    parent, prevRun, nextRun, blueTestSummary, testSummary, changeSet, scm, queue, trends], actions._links]]

rules:
  - &noise
    id: noise
    level: lean
    match:
      shape: { _class: ["hudson.*", "jenkins.*", "org.jenkinsci.*", "com.cloudbees.*", "io.jenkins.*"] }
      declared: true
    drop: [<pictures>, <classes>, <source-control>, <chaff>, <twins>, <blue-ocean>]
    dropDefault: { "**.keepLog": false, "**.keepDependencies": false, plugins.pinned: false }
    # A null `result` means that the build is still running, and stays.
    dropEmpty: ["**": [description, displayNameOrNull, executor, scmName, tags, execNode, offlineCause*, testActions,
      enclosingBlock*, properties, stdout, stderr, errorDetails, errorStackTrace, skippedMessage, culprits,
      downstreamProjects, upstreamProjects]]
    except: "**.parameters.value"

  - <<: *noise
    id: classless
    match:
      shape:
        # Versions before 2.7 send no `_class`.
        - { fullDisplayName: "*", estimatedDuration: "*", keepLog: "*" }
        - { buildable: "*", nextBuildNumber: "*", healthReport: "*" }
        - { busyExecutors: "*", computer.monitorData: "*" }
        - { builds.fullDisplayName: "*", builds.keepLog: "*" }
        - { jobs.color: "*", useCrumbs: "*" }
        - { items.inQueueSince: "*", items.task.name: "*" }
        - { suites.cases.failedSince: "*", passCount: "*" }
        - { plugins.shortName: "*", plugins.hasUpdate: "*" }
        # The stage view's API.
        - { startTimeMillis: "*", durationMillis: "*", _links.self.href: "*/wfapi/*" }
        - { startTimeMillis: "*", pauseDurationMillis: "*", status: "*" }
