/** The extensions of files that hold JSON, as a part of a pattern. The policy and folding both tell a file by them. */
export const JSON_EXTENSION = String.raw`\w*json[cl5]?|ipynb|har|sarif|tfstate|webmanifest|avsc|gltf|lock`;
