# Trello's REST API. https://developer.atlassian.com/cloud/trello/rest/
version: 1
name: trello
hosts: [api.trello.com, trello.com]
openTls: false
fieldParams: [action_fields, attachment_fields, board_fields, card_fields, checkItem_fields, checklist_fields,
  list_fields, member_fields, memberCreator_fields, organization_fields]

# Any resource can be nested in any other, and no key is chosen by users, so these paths act at every depth.
shapes:
  pictures: [avatarUrl, avatarHash, gravatarHash, uploadedAvatar*, logoUrl, logoHash, previews, previewUrl*,
    cover.scaled, prefs: [backgroundImage*, backgroundDarkImage, sharedSourceUrl]]
  # `limits` is some thirty quotas, and the `Data` fields list the custom emoji in the text beside them.
  bookkeeping: [limits, nodeId, ixUpdate, descData, bioData, nameData, textData, premiumFeatures, creationMethod*,
    dateLastView, datePluginDisable, edgeColor]
  # The badges that go repeat the card's own fields.
  card: [cover, idAttachmentCover, manualCoverAttachment, checkItemStates, labels: [idBoard, idOrganization, uses],
    badges: [attachmentsByType, location, viewingMemberVoted, subscribed, fogbugz, description, due, dueComplete, start,
    externalSource, lastUpdatedByAi, maliciousAttachments], checkItems.idChecklist]
  board: [memberships.id, prefs: [background*, canBe*, canInvite, switcherViews, hiddenPluginBoardButtons, cardAging,
    cardCounts, cardCovers, calendarFeedEnabled, hideVotes, showCompleteStatus]]
  member: [aa*, isAaMastered, avatarSource, initials, activityBlocked, nonPublic*, idMemberReferrer, marketingOptIn,
    "*essagesDismissed", trophies, credentialsRemovedCount, dateLastImpression, idPremOrgsAdmin, prefs: [sendSummaries,
    minutesBe*, colorBlind, keyboardShortcutsEnabled, privacy]]
  workspace: [credits, promotions, boardCounts, enterpriseJoinRequest]

rules:
  - id: noise
    match: { path: /1/** }
    drop: "**.<pictures>"
    except: &changes ["**.data": [old, card, board, list, customFieldItem]]

  - id: raw-content
    match: { path: /1/cards/:id/attachments/:attachment/download/** }
    raw: true

  # An action's `data` says what changed, so a null or a cover in it is the news. `display` words the same for a screen.
  - id: resources
    level: lean
    match:
      # A board or a card is exported by adding `.json` to its link.
      path: [/1/**, /b/**, /c/**]
      shape: [{ shortUrl: "https://trello.com/*" }, { idMemberCreator: "*", data.board.shortLink: "*" }]
    drop: ["**": [<pictures>, <bookkeeping>, <card>, <board>, <member>, <workspace>, display.entities, appCreator]]
    dropNull: "**"
    dropEmpty: ["**": [idMembersVoted, idTags, powerUps, labelNames, idEnterprises*, invitations, products]]
    narrow: { "**.data.plugin": [id, name] }
    except: *changes

  # Who is on a board, and what they may do, is in the read of that board.
  - id: boards
    level: lean
    match: { path: [/1/members/:id/boards, /1/organizations/:id/boards] }
    extends: trello/resources
    drop: [memberships, labelNames, powerUps, idBoardSource, templateGallery, prefs: [voting, comments, invitations,
      selfJoin]]
